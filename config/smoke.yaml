# The whole workflow on tiny simulations, in a minute or two. It downloads nothing.

outdir: results/smoke

simulations:
  tiny:
    splat: {n_cells: 300, n_genes: 1000, n_groups: 4, de_prob: 0.3}
  tiny-de-scale:
    splat: {n_cells: 200, n_genes: 600, n_groups: 3, de_prob: 0.3}
    levels:
      low: {de_fac_scale: 0.1}
      high: {de_fac_scale: 0.7}

experiments:
  de_scale: {kind: transfer, pairs: [tiny-de-scale], describe: [embedding], methods: [cp-py, svm]}
  unknown: {kind: unknown, pairs: [tiny], levels: [1], methods: [chetah-py]}
  scaling: {kind: transfer, pairs: [tiny], launch: fresh, methods: [cp-py, rpc-py]}
  inter:
    kind: transfer
    methods: [seurat-r, singler-r, cp-py, rpc-py, svm, logistic, knn, majority, random]

run:
  papers: [huang2021]
  experiments: [inter, de_scale, unknown, scaling]
  pairs: [tiny]
