# Label transfer through anchors, in the reference's principal components.

source("steps.R")

annotate <- function(reference, labels, query, aligned = FALSE) {
  atlas <- seurat_object(reference, aligned)
  genes <- intersect(variable_genes(reference, 2000, aligned, atlas), rownames(query))
  if (length(genes) <= 30) {
    not_applicable("Seurat needs over 30 of the reference's variable genes in the query")
  }
  anchors <- not_applicable_on(
    "[Nn]o anchors", "Seurat found no anchors",
    Seurat::FindTransferAnchors(
      atlas, seurat_object(query, aligned),
      features = genes, dims = 1:30, verbose = FALSE,
      k.filter = 200 # the default up to Seurat 4; Seurat 5 does not filter unless told to
    )
  )
  anchored <- length(unique(anchors@anchors[, "cell2"]))
  if (anchored < 50) {
    not_applicable("Seurat needs anchors in 50 query cells, and found them in ", anchored)
  }
  transfer <- Seurat::TransferData(anchors, refdata = labels, dims = 1:30, verbose = FALSE)
  types <- unique(labels)
  scores <- setNames(transfer[paste0("prediction.score.", types)], types)
  answer(transfer$predicted.id, transfer$prediction.score.max, scores)
}
