# The time and memory of five R packages on Simulation 5, at 5,000 and 7,500 cells and a tenth
# of its genes.
outdir: results/originals-reduced

simulations:
  simulation-5:
    splat: {n_genes: 2000, n_groups: 5}
    levels:
      "5000": {n_cells: 5000}
      "7500": {n_cells: 7500}

run:
  papers: [huang2021]
  experiments: [scaling]
  methods: [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r]
