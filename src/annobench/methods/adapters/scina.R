# Expectation-maximisation over a high and a low level for each marker.

source("steps.R")

annotate <- function(markers, query, reject = FALSE,
                     convergence_rate = 0.999, sensitivity_cutoff = 0.9,
                     stop_on_empty_list = FALSE) {
  # SCINA cleans the lists in just this way, but then fails on any that is left empty.
  markers <- lapply(markers, intersect, rownames(query))
  listed <- unlist(markers, use.names = FALSE)
  values <- log_normalise(query)[setdiff(listed, listed[duplicated(listed)]), , drop = FALSE]
  values <- as.matrix(values)
  varying <- rownames(values)[rowSums(values != values[, 1]) > 0]
  markers <- lapply(markers, intersect, varying)
  if (!stop_on_empty_list) {
    markers <- drop_empty_lists(markers)
  } else if (any(lengths(markers) == 0)) {
    message("SCINA is given empty lists: ", toString(names(markers)[lengths(markers) == 0]))
  }

  result <- SCINA::SCINA(
    values, markers,
    max_iter = 100, convergence_n = 10, convergence_rate = convergence_rate,
    sensitivity_cutoff = sensitivity_cutoff, rm_overlap = TRUE, allow_unknown = reject,
    log_file = nullfile()
  )
  posteriors <- t(result$probabilities)
  answer(result$cell_labels, highest(posteriors), posteriors, no_type = "unknown")
}
