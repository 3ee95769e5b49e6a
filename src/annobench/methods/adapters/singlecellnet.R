# A random forest on which gene of a pair is the higher, with a class of shuffled decoys.

source("steps.R")

annotate <- function(reference, labels, query) {
  cells <- data.frame(cell = colnames(reference), type = labels, row.names = colnames(reference))
  cells <- cells[table(labels)[labels] > 4, ]
  if (length(unique(cells$type)) < 2) {
    not_applicable("singleCellNet needs two types with at least 5 cells each")
  }
  training <- singleCellNet::splitCommon(cells, ncells = 100, dLevel = "type")$train
  if (nrow(training) < 10) not_applicable("singleCellNet needs at least 10 training cells")

  counts <- as.matrix(reference[intersect(rownames(reference), rownames(query)), training$cell])
  values <- singleCellNet::weighted_down(counts, 1500, dThresh = 0.25)
  values <- singleCellNet::trans_prop(values, 1e4)
  if (length(unique(rowSums(values > 0))) == 1) {
    not_applicable("singleCellNet needs zeros: it fails if all genes are detected equally often")
  }
  classy <- singleCellNet::findClassyGenes(values, training, "type", topX = 10)
  if (length(classy$cgenes) < 17) {
    not_applicable("singleCellNet needs 17 informative genes to make its pairs")
  }
  values <- values[classy$cgenes, ]
  pairs <- singleCellNet::ptGetTop(values, classy$grps, topX = 25, sliceSize = 5000, ncores = 1)
  forest <- singleCellNet::sc_makeClassifier(
    singleCellNet::query_transform(values, pairs), pairs, classy$grps,
    nRand = 10, ntrees = 1000
  )

  features <- singleCellNet::query_transform(as.matrix(query[classy$cgenes, ]), pairs)
  votes <- t(singleCellNet::rf_classPredict(forest, features, numRand = 10)[, colnames(query)])
  answer(first_highest(votes), highest(votes), votes[, colnames(votes) != "rand"], no_type = "rand")
}
