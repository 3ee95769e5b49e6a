# The first SingleR (dviraran/SingleR), for agreement.py. It shares its name with the current one.

annotate <- function(reference, labels, query) {
  normalise <- function(counts) log1p(sweep(as.matrix(counts), 2, Matrix::colSums(counts) / 1e4, "/"))
  profiles <- t(rowsum(t(normalise(reference)), labels) / as.vector(table(labels)))
  types <- colnames(profiles)
  genes <- SingleR::CreateVariableGeneSet(profiles, types, 2000)
  result <- SingleR::SingleR(
    "single", normalise(query), profiles, types, genes = genes, do.pvals = FALSE, numCores = 1
  )
  as.vector(result$labels)
}
