# Weighted marker scores, whose top component in a Gaussian mixture makes a type's matches.

source("steps.R")
library(mclust) # it looks for its own functions on the search path

annotate <- function(reference, labels, query) {
  markers <- mast_markers(reference, labels)
  markers <- markers[markers$gene %in% rownames(query)[Matrix::rowSums(query) > 0], ]
  genes <- unique(markers$gene)
  if (length(genes) < 2) not_applicable("scID found under 2 marker genes that the query expresses")
  result <- scID::scid_multiclass(
    target_gem = as.matrix(log_normalise(query)[genes, ]),
    reference_gem = as.matrix(log_normalise(reference)[genes, ]),
    reference_clusters = setNames(labels, colnames(reference)),
    markers = markers, only_pos = FALSE, estimate_weights_from_target = FALSE
  )
  answer(result$labels, scores = t(result$scores), no_type = "unassigned")
}

# The search that scID would ask of Seurat, with the fold change that Seurat 3 gave it.
mast_markers <- function(reference, labels) {
  atlas <- seurat_object(reference)
  SeuratObject::Idents(atlas) <- factor(labels)
  Seurat::FindAllMarkers(
    atlas,
    test.use = "MAST", logfc.threshold = 0.5, min.pct = 0.1, verbose = FALSE,
    mean.fxn = function(x) log1p(Matrix::rowMeans(expm1(x))), fc.name = "avg_logFC"
  )
}
