# Spearman correlation with each type's mean profile, then fine-tuning among the best.

source("steps.R")

annotate <- function(reference, labels, query, reject = FALSE, aligned = FALSE) {
  profiles <- pseudo_bulk(log_normalise(reference, aligned), labels)
  result <- SingleR::SingleR(
    test = log_normalise(query, aligned), ref = profiles, labels = colnames(profiles)
  )
  scores <- result$scores
  own_score <- scores[cbind(seq_len(nrow(scores)), match(result$labels, colnames(scores)))]
  lead <- own_score - matrixStats::rowMedians(scores) # what the package prunes by
  answer(if (reject) result$pruned.labels else result$labels, lead, scores)
}
