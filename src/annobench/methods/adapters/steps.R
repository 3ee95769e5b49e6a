# Steps that the adapters share. Matrices are genes x cells.

# Seurat hands its work to `future`, which refuses inputs over 500 MB even in one process.
options(future.globals.maxSize = Inf)

log_normalise <- function(counts, aligned = FALSE) {
  if (!aligned) {
    counts@x <- log1p(counts@x / rep.int(Matrix::colSums(counts), diff(counts@p)) * 1e4)
  }
  counts
}

# The mean of each group's cells, with groups in sorted order.
pseudo_bulk <- function(values, groups) {
  membership <- Matrix::fac2sparse(factor(groups))
  sums <- as.matrix(Matrix::tcrossprod(values, membership))
  sweep(sums, 2, Matrix::rowSums(membership), "/")
}

seurat_object <- function(values, aligned = FALSE) {
  if (aligned) {
    return(SeuratObject::CreateSeuratObject(SeuratObject::CreateAssayObject(data = values)))
  }
  Seurat::NormalizeData(SeuratObject::CreateSeuratObject(values), verbose = FALSE)
}

# Seurat's "vst" genes. That needs counts, so aligned values give their genes of highest variance.
variable_genes <- function(values, n_genes, aligned = FALSE,
                           object = SeuratObject::CreateSeuratObject(values)) {
  if (aligned) {
    variance <- Matrix::rowMeans(values^2) - Matrix::rowMeans(values)^2
    return(head(rownames(values)[order(-variance)], n_genes))
  }
  object <- Seurat::FindVariableFeatures(object, nfeatures = n_genes, verbose = FALSE)
  SeuratObject::VariableFeatures(object)
}

# Runs `action`, and turns an error whose message matches `pattern` into "not applicable".
not_applicable_on <- function(pattern, reason, action) {
  withCallingHandlers(action, error = function(error) {
    if (grepl(pattern, conditionMessage(error))) not_applicable(reason)
  })
}

# The lists that still have a gene. The others are named in the log.
drop_empty_lists <- function(markers) {
  empty <- lengths(markers) == 0
  if (all(empty)) not_applicable("no marker list has a gene that the method can use")
  if (any(empty)) message("Left out for lack of usable markers: ", toString(names(markers)[empty]))
  markers[!empty]
}

# `scores` is cells x types.
answer <- function(label, confidence = NULL, scores = NULL, no_type = NULL) {
  table <- data.frame(label = as.character(label))
  table$label[table$label %in% no_type] <- NA
  table$confidence <- as.vector(confidence)
  for (type in sort(colnames(scores))) table[[type]] <- as.vector(scores[, type])
  table
}

first_highest <- function(scores) colnames(scores)[max.col(scores, ties.method = "first")]

highest <- function(scores) scores[cbind(seq_len(nrow(scores)), max.col(scores, "first"))]
