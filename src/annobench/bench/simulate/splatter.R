# `parameters` has Splatter's own names.
simulate <- function(parameters) {
  method <- if (length(parameters$group.prob) > 1) "groups" else "single"
  cells <- splatter::splatSimulate(
    do.call(splatter::newSplatParams, parameters),
    method = method, verbose = FALSE,
    sparsify = FALSE # or it converts all its working matrices, not just the two wanted
  )
  groups <- if (method == "groups") as.integer(sub("Group", "", cells$Group)) else 1L
  list(
    SummarizedExperiment::assay(cells, "counts"),
    SummarizedExperiment::assay(cells, "TrueCounts"),
    rep_len(groups, ncol(cells))
  )
}
