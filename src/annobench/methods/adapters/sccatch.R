# Each of Seurat's clusters gets the type that lists most of its marker genes.

source("steps.R")

annotate <- function(markers, query, resolution = 0.5, seed = 0) {
  clusters <- seurat_clusters(query, resolution, seed)
  if (length(unique(clusters)) < 2) not_applicable("scCATCH needs two clusters, and there is one")
  values <- log_normalise(query)

  # scCATCH tests every gene before it asks for a lead of 0.25 over each other cluster.
  means <- pseudo_bulk(values, clusters)
  lead <- apply(means, 1, function(gene) -diff(sort(gene, decreasing = TRUE)[1:2]))
  table <- data.frame(
    celltype = rep(names(markers), lengths(markers)), gene = unlist(markers, use.names = FALSE),
    pmid = "1", subtype1 = NA, subtype2 = NA, subtype3 = NA
  )
  expressed <- intersect(table$gene, rownames(means)[rowSums(means) > 0])
  if (length(expressed) < 2) not_applicable("scCATCH needs 2 markers that the query expresses")
  # The first two stay in any case, as the package refuses a table with fewer.
  genes <- union(expressed[1:2], expressed[lead[expressed] > 0.249])

  object <- not_applicable_on(
    "argument is of length zero", "no listed gene marks one of the query's clusters",
    scCATCH::findmarkergene(
      scCATCH::createscCATCH(values[genes, ], clusters),
      if_use_custom_marker = TRUE, marker = table[table$gene %in% genes, ], verbose = FALSE
    )
  )
  found <- scCATCH::findcelltype(object, verbose = FALSE)@celltype
  found <- found[match(clusters, found$cluster), ]
  score <- as.numeric(sub(",.*", "", found$celltype_score))
  cbind(answer(found$cell_type, score), cluster = clusters)
}

seurat_clusters <- function(query, resolution, seed) {
  cells <- Seurat::FindVariableFeatures(seurat_object(query), nfeatures = 2000, verbose = FALSE)
  cells <- Seurat::RunPCA(Seurat::ScaleData(cells, verbose = FALSE), npcs = 10, verbose = FALSE)
  cells <- Seurat::FindNeighbors(cells, dims = 1:10, k.param = 20, verbose = FALSE)
  cells <- Seurat::FindClusters(cells, resolution = resolution, random.seed = seed, verbose = FALSE)
  as.character(SeuratObject::Idents(cells))
}
