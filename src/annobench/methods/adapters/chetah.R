# A walk down a tree of the types, which in the rejecting mode may stop at a branching.

source("steps.R")

annotate <- function(reference, labels, query, reject = FALSE) {
  experiment <- function(values, ...) {
    SingleCellExperiment::SingleCellExperiment(list(counts = as.matrix(values)), ...)
  }
  result <- CHETAH::CHETAHclassifier(
    input = experiment(query), # only ranks within a cell are read, so counts will do
    ref_cells = experiment(log_normalise(reference), colData = data.frame(celltypes = labels)),
    thresh = if (reject) 0.1 else -Inf
  )
  label <- result$celltype_CHETAH
  by_node <- SingleCellExperiment::int_colData(result)$CHETAH
  scores <- as.matrix(by_node$prof_scores[[1]]) # at the root, the one node that has every type
  confidence <- as.matrix(by_node$conf_scores[[1]])[, colnames(scores)]
  candidate <- cbind(seq_along(label), max.col(scores, ties.method = "first"))
  answer(ifelse(label %in% labels, label, NA), confidence[candidate], scores)
}
