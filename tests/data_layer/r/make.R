# Writes the small R objects beside this file: Rscript make.R FOLDER
# Run it once with SeuratObject 4 and SingleCellExperiment, and once with SeuratObject 5.
library(SeuratObject)
setwd(commandArgs(TRUE)[1])
counts <- outer(1:6, 1:4, function(gene, cell) (gene * cell) %% 5)
dimnames(counts) <- list(paste0("G", 1:6), paste0("c", 1:4))
sparse <- Matrix::Matrix(counts, sparse = TRUE)
cells <- data.frame(
  cell_type = factor(c("γδ T", "B", NA, "B")), donor = c(1L, 1L, 2L, NA),
  row.names = colnames(counts)
)
seurat <- CreateSeuratObject(sparse, meta.data = cells)
seurat[["ADT"]] <- CreateAssayObject(sparse[1:2, ] * 2)
DefaultAssay(seurat) <- "ADT"

if (packageVersion("SeuratObject") >= "5") {
  saveRDS(seurat, "seurat-5.rds")
  seurat[["RNA"]] <- split(seurat[["RNA"]], f = c("a", "b", "a", "b"))
  saveRDS(seurat, "seurat-5-split.rds")
} else {
  seurat@misc$helper <- compiler::cmpfun(function(x) x + 1)
  save(seurat, cells, file = "seurat-4.RData")
  experiment <- SingleCellExperiment::SingleCellExperiment(
    list(logcounts = log1p(counts), counts = sparse),
    colData = cells, rowData = data.frame(Symbol = letters[1:6])
  )
  saveRDS(experiment, "experiment.rds", compress = "xz")
  saveRDS(counts, "matrix.rds")
  save(cells, file = "cells.rda")
}
