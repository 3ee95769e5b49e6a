# Seurat hands its work to `future`, which refuses inputs over 500 MB even in one process.
options(future.globals.maxSize = Inf)

# The corrected values of the reference and of the query, and which of `genes` their rows are.
integrate <- function(reference, query, genes, n_genes, n_dimensions, seed) {
  set.seed(seed)
  sides <- lapply(list(reference, query), function(counts) {
    cells <- Seurat::NormalizeData(SeuratObject::CreateSeuratObject(counts), verbose = FALSE)
    Seurat::FindVariableFeatures(cells, nfeatures = n_genes, verbose = FALSE)
  })
  features <- Seurat::SelectIntegrationFeatures(sides, nfeatures = n_genes, verbose = FALSE)
  dims <- seq_len(n_dimensions)
  anchors <- Seurat::FindIntegrationAnchors(
    sides,
    anchor.features = features, dims = dims, verbose = FALSE,
    k.filter = min(200, ncol(reference), ncol(query))
  )

  # A cell is corrected by its k.weight nearest anchored cells, so there must be that many.
  pairs <- anchors@anchors
  anchored_in <- function(side) length(unique(pairs$cell1[pairs$dataset1 == side]))
  anchored <- min(anchored_in(1), anchored_in(2))
  if (anchored < 10) {
    not_applicable("alignment needs anchors in 10 cells of each side, and found ", anchored)
  }
  k_weight <- min(100, anchored)
  merged <- Seurat::IntegrateData(anchors, dims = dims, k.weight = k_weight, verbose = FALSE)

  values <- SeuratObject::GetAssayData(merged, assay = "integrated")
  kept <- which(genes %in% rownames(values))
  list(values[genes[kept], colnames(reference)], values[genes[kept], colnames(query)], kept)
}
