# Simulation 3 at the paper's size with all ten ports on five seeds. The default study has three on two.
outdir: results/many-types
simulator: python

simulations:
  simulation-3:
    splat: {n_cells: 10000, n_genes: 20000}
    levels:
      {"10": {n_groups: 10}, "20": {n_groups: 20}, "30": {n_groups: 30}, "40": {n_groups: 40}, "50": {n_groups: 50}}
    seeds: [1, 2, 3, 4, 5]

run:
  papers: [huang2021]
  experiments: [class_number]
  methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
            scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
