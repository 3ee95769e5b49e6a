# Simulation 1 of Huang et al. with one type left out, drawn by Splatter, with the five R packages
# that can reject a cell.
outdir: results/packages-unknown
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
    seeds: [1, 2, 3, 4, 5]

experiments:
  unknown:
    kind: unknown
    pairs: [simulation-1]
    levels: [1]
    markers_from: full_reference
    reruns: 0
    methods: [scmap-r, chetah-r, scid-r, garnett-r, scina-r]

run:
  papers: [huang2021]
  experiments: [unknown]
