# Each cell's nearest genes in a correspondence analysis, tested for overlap with each list.

source("steps.R")

annotate <- function(markers, query) {
  values <- as.matrix(log_normalise(query))
  varying <- rownames(values)[matrixStats::rowVars(values) > 0]
  if (length(varying) < 200) not_applicable("Cell-ID needs 200 genes that vary in the query")
  markers <- lapply(markers, intersect, varying)
  if (all(lengths(markers) < 10)) {
    not_applicable("Cell-ID needs a list with 10 markers that vary in the query")
  }
  cells <- SingleCellExperiment::SingleCellExperiment(list(logcounts = values))
  cells <- CelliD::RunMCA(cells, nmcs = 50)
  enrichment <- CelliD::RunCellHGT(cells, pathways = markers, dims = 1:50, n.features = 200)
  scores <- t(as.matrix(enrichment))
  best <- highest(scores)
  answer(ifelse(best > 2, first_highest(scores), NA), best, scores)
}
