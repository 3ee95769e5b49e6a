logistic-balanced:
  python: annobench.methods.logistic_balanced:LogisticBalanced
  params: {n_genes: 1000, penalty: 0.1} # scikit-learn's C is 1 / penalty
  in_blocks: sampled
  tool: logistic-balanced
  random: false
  probabilities: true
  min_types: 2
  min_shared_genes: 2
  citation: "Pedregosa et al. 2011, Journal of Machine Learning Research 12:2825"
