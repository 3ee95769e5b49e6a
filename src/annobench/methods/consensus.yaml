consensus:
  python: "annobench.methods.consensus:annotate"
  params: {methods: [singler-py, seurat-py, rpc-py, singlecellnet-py, logistic]}
  tool: consensus
  probabilities: false
