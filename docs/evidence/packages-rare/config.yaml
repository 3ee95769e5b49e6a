# Simulations 1 and 4 of Huang et al., drawn by Splatter, with the R packages that their findings name.
outdir: results/packages-rare
simulator: splatter
limits: {timeout_s: 7200, memory_mb: 9000}

simulations:
  simulation-1:
    splat:
      n_cells: 2000
      n_genes: 4000
      group_prob: [0.1, 0.3, 0.3, 0.1, 0.2]
      de_prob: [0.3, 0.2, 0.2, 0.3, 0.4]
      de_fac_scale: [0.2, 0.5, 0.2, 0.5, 0.4]
    seeds: [1, 2, 3]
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

run:
  papers: [huang2021]
  experiments: [inter, rare_types]
