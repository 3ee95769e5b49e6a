# Simulations 1, 2 and 4 of Huang et al. at their size, by Splatter, with the R packages. There are
# fewer seeds than in the paper, two of its four DE scales, and only the methods that a finding names.
outdir: results/packages
simulator: splatter
limits: {timeout_s: 7200, memory_mb: 9000}

simulations:
  simulation-2:
    splat: {n_cells: 2000, n_genes: 10000, n_groups: 5, de_prob: 0.3}
    levels:
      low: {de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
      high: {de_fac_scale: [0.7, 0.9, 0.7, 0.9, 0.8]}
    seeds: [202001, 202002]
  simulation-4:
    splat: {n_cells: 2000, n_genes: 10000, group_prob: [512, 256, 128, 64, 32, 16, 10, 4, 2]}
    seeds: [202001, 202002, 202003]

experiments:
  inter: {kind: transfer, pairs: [simulation-1], reruns: 0, methods: [seurat-r, singler-r, cp-r]}
  rare_types:
    kind: transfer
    pairs: [simulation-4]
    reruns: 0
    methods: [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r]
  de_scale:
    kind: transfer
    pairs: [simulation-2]
    reruns: 0
    methods:
      [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r, scmap-r, chetah-r, scid-r, garnett-r, scina-r]

run:
  papers: [huang2021]
  experiments: [inter, rare_types, de_scale]
