# The time and memory of five R packages on the two smallest sizes of Simulation 5. Run it on a quiet
# machine. Splatter would need 15 GB for the larger, so its port draws the cells.
outdir: results/package-costs
simulator: python
limits: {timeout_s: 7200, memory_mb: 16000}

simulations:
  simulation-5:
    splat: {n_genes: 20000, n_groups: 5}
    levels:
      "5000": {n_cells: 5000}
      "10000": {n_cells: 10000}

run:
  papers: [huang2021]
  experiments: [scaling]
  methods: [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r]
