# scmap-cell: a type is given where three of a cell's near reference cells agree.

source("steps.R")

annotate <- function(reference, labels, query, reject = FALSE) {
  experiment <- function(values) {
    SingleCellExperiment::SingleCellExperiment(
      list(logcounts = as.matrix(values)),
      rowData = data.frame(feature_symbol = rownames(values))
    )
  }
  detected <- tabulate(reference@i + 1L, nrow(reference))
  if (sum(detected > 0 & detected < ncol(reference)) < 10) {
    not_applicable("scmap chooses genes by their zeros, and under 10 are zero in only some cells")
  }
  atlas <- scmap::indexCell(scmap::selectFeatures(experiment(log_normalise(reference))))
  index <- S4Vectors::metadata(atlas)$scmap_cell_index
  genes <- intersect(rownames(query), unlist(lapply(index$subcentroids, rownames)))
  if (length(genes) < 2) not_applicable("the query lacks the genes that scmap could index")
  nearest <- scmap::scmapCell(experiment(log_normalise(query)[genes, ]), list(atlas = index))
  result <- scmap::scmapCell2Cluster(nearest, list(labels), threshold = if (reject) 0.5 else -Inf)
  similarity <- apply(nearest$atlas$similarities, 2, max)
  answer(result$scmap_cluster_labs[, 1], similarity, no_type = "unassigned")
}
