# Writes variants of the objects from make.R, with plain R: Rscript edit.R FOLDER
library(Matrix)
setwd(commandArgs(TRUE)[1])
with_rna <- function(object, edit) {
  assays <- attr(object, "assays")
  assays$RNA <- edit(assays$RNA)
  attr(object, "assays") <- assays
  object
}
like <- function(map, rows, columns, values) {
  about <- modifyList(attributes(map), list(dim = lengths(list(rows, columns)), dimnames = NULL))
  attributes(values) <- c(about, list(dimnames = list(rows, columns)))
  values
}
five <- readRDS("seurat-5.rds")

# As CreateSeuratObject() stores the list that Read10X() gives for genes and antibodies.
saveRDS(with_rna(five, function(assay) {
  layers <- c("counts.Gene Expression", "counts.Antibody Capture")
  genes <- attr(assay, "layers")$counts
  attr(assay, "layers") <- setNames(list(genes, genes[1:2, ] * 50), layers)
  is_gene <- rep(c(TRUE, FALSE), c(6, 2))
  features <- c(paste0("G", 1:6), "CD3-ab", "CD4-ab")
  attr(assay, "features") <- like(attr(assay, "features"), features, layers, c(is_gene, !is_gene))
  attr(assay, "cells") <- like(attr(assay, "cells"), paste0("c", 1:4), layers, rep(TRUE, 8))
  assay
}), "seurat-5-antibodies.rds")

saveRDS(with_rna(five, function(assay) {
  attr(assay, "features") <- like(attr(assay, "features"), paste0("ENSG0", 1:6), "counts", rep(TRUE, 6))
  attr(assay, "meta.data") <- data.frame(feature_name = paste0("G", 1:6))
  assay
}), "seurat-5-ids.rds")

load("seurat-4.RData")
saveRDS(with_rna(seurat, function(assay) {
  rownames(attr(assay, "counts")) <- paste0("ENSG0", 1:6)
  attr(assay, "meta.features") <- data.frame(feature_name = paste0("G", 1:6), row.names = paste0("ENSG0", 1:6))
  assay
}), "seurat-4-ids.rds")
