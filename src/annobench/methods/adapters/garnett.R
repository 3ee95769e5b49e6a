# An elastic net trained on the reference cells that the markers pick out. Labels are not used.

source("steps.R")
library(garnett) # attaches monocle, which it expects on the search path

# Garnett has no arguments for what follows, so its loaded functions are edited in memory.
edit_garnett <- function(name, replacements) {
  edited <- getFromNamespace(name, "garnett")
  code <- deparse(body(edited))
  for (old in names(replacements)) code <- gsub(old, replacements[[old]], code, fixed = TRUE)
  body(edited) <- str2lang(paste(code, collapse = "\n"))
  assignInNamespace(name, compiler::cmpfun(edited), "garnett")
  invisible(code)
}

# 0.1.4 calls outnei() and innei(), which igraph 2.1 made defunct.
for (name in ls(asNamespace("garnett"))) {
  found <- getFromNamespace(name, "garnett")
  if (is.function(found) && any(c("outnei", "innei") %in% all.names(body(found)))) {
    edit_garnett(name, c("(outnei(" = "(.outnei(", "(innei(" = "(.innei("))
  }
}

local({
  setting <- 'thresh = getOption("annobench.tolerance")'
  code <- edit_garnett("train_glmnet", c("thresh = 1e-06" = setting))
  if (!any(grepl(setting, code, fixed = TRUE))) stop("can't set this Garnett version's tolerance")
})
edit_garnett("make_predictions", c(
  "glmnet::coef.cv.glmnet" = "stats::coef", # 0.1.4 calls a name that glmnet no longer exports
  "print(e)" = "stop(e)" # or a crash would pass for "every cell is unknown"
))

annotate <- function(reference, labels, markers, query, tolerance = 1e-3) {
  # YAML reads 1e-3, without a decimal point, as text.
  options(annobench.tolerance = as.numeric(tolerance))
  expressed <- rownames(reference)[Matrix::rowSums(reference) > 0]
  markers <- drop_empty_lists(lapply(markers, intersect, expressed))
  marker_file <- tempfile(tmpdir = tempdir(check = TRUE))
  on.exit(unlink(marker_file))
  writeLines(paste0(">", names(markers), "\nexpressed: ", sapply(markers, toString)), marker_file)

  classifier <- garnett::train_cell_classifier(
    cell_data_set(reference), marker_file, db = "none", num_unknown = 50
  )
  result <- garnett::classify_cells(cell_data_set(query), classifier, db = "none", cluster_extend = TRUE)
  label <- Biobase::pData(result)[colnames(query), "cluster_ext_type"]
  answer(label, no_type = "Unknown")
}

cell_data_set <- function(counts) {
  counts <- counts[, Matrix::colSums(counts) > 0] # an empty cell has no size factor
  about <- function(...) Biobase::AnnotatedDataFrame(data.frame(..., row.names = ..1))
  cells <- monocle::newCellDataSet(
    counts,
    phenoData = about(cell = colnames(counts)),
    featureData = about(gene_short_name = rownames(counts))
  )
  BiocGenerics::estimateSizeFactors(cells)
}
