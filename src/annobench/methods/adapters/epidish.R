# Each cell as a mixture of the types' mean profiles. The largest share gives the label.

source("steps.R")

cp <- function(reference, labels, query, n_genes = 2000, aligned = FALSE) {
  deconvolve(reference, labels, query, n_genes, aligned, method = "CP", constraint = "inequality")
}

rpc <- function(reference, labels, query, n_genes = 2000, aligned = FALSE) {
  deconvolve(reference, labels, query, n_genes, aligned, method = "RPC", maxit = 100)
}

deconvolve <- function(reference, labels, query, n_genes, aligned, method, ...) {
  genes <- intersect(variable_genes(reference, n_genes, aligned), rownames(query))
  profiles <- pseudo_bulk(log_normalise(reference, aligned), labels)[genes, , drop = FALSE]
  design <- if (method == "RPC") cbind(1, profiles) else profiles
  if (length(genes) < ncol(design) || qr(design)$rank < ncol(design)) {
    not_applicable(
      "the types' profiles are linearly dependent on the ", length(genes), " genes in use"
    )
  }
  cells <- as.matrix(log_normalise(query, aligned)[genes, , drop = FALSE])
  # CP reports each cell's number as it goes.
  fit <- suppressMessages(EpiDISH::epidish(beta.m = cells, ref.m = profiles, method = method, ...))
  shares <- fit$estF
  # When no type has a share, RPC gives NaN and CP gives its solver's zeros, near 1e-17.
  shares[is.na(shares) | shares < 1e-12] <- 0
  largest <- highest(shares)
  answer(ifelse(largest > 0, first_highest(shares), NA), largest, shares)
}
