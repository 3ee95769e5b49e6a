# Laid over config/originals.yaml: its five simulations, small enough for minutes, with five packages.
outdir: results/originals-reduced

simulations:
  simulation-1:
    splat:
      n_cells: 400
      n_genes: 2000
      group_prob: [0.1, 0.3, 0.3, 0.1, 0.2]
      de_prob: [0.3, 0.2, 0.2, 0.3, 0.4]
      de_fac_scale: [0.2, 0.5, 0.2, 0.5, 0.4]
  simulation-2:
    splat: {n_cells: 250, n_genes: 1500, n_groups: 5, de_prob: 0.3}
    levels:
      low: {de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
      low-moderate: {de_fac_scale: [0.3, 0.5, 0.3, 0.5, 0.4]}
      moderate: {de_fac_scale: [0.5, 0.7, 0.5, 0.7, 0.6]}
      high: {de_fac_scale: [0.7, 0.9, 0.7, 0.9, 0.8]}
    seeds: [202001]
  simulation-3:
    splat: {n_cells: 300, n_genes: 1500}
    levels:
      "10": {n_groups: 10}
      "20": {n_groups: 20}
  simulation-4:
    splat: {n_cells: 500, n_genes: 1500, group_prob: [512, 256, 128, 64, 32, 16, 10, 4, 2]}
    seeds: [202001]
  simulation-5:
    splat: {n_genes: 2000, n_groups: 5}
    levels:
      "250": {n_cells: 250}
      "750": {n_cells: 750}

run:
  experiments: [inter, de_scale, class_number, rare_types, scaling]
  pairs: [simulation-1]
  methods: [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r]
