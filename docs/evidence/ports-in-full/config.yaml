# Simulations 1, 2 and 4 of Huang et al. on five seeds each, with the ports, and the repaired designs.
outdir: results/ports-in-full
simulator: python

simulations:
  simulation-1: &simulation-1
    splat:
      n_cells: 2000
      n_genes: 4000
      group_prob: [0.1, 0.3, 0.3, 0.1, 0.2]
      de_prob: [0.3, 0.2, 0.2, 0.3, 0.4]
      de_fac_scale: [0.2, 0.5, 0.2, 0.5, 0.4]
    seeds: [1, 2, 3, 4, 5]
  simulation-2:
    splat: {n_cells: 2000, n_genes: 10000, n_groups: 5, de_prob: 0.3}
    levels:
      low: {de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
      low-moderate: {de_fac_scale: [0.3, 0.5, 0.3, 0.5, 0.4]}
      moderate: {de_fac_scale: [0.5, 0.7, 0.5, 0.7, 0.6]}
      high: {de_fac_scale: [0.7, 0.9, 0.7, 0.9, 0.8]}
    seeds: [202001, 202002, 202003, 202004, 202005]
  simulation-4: &simulation-4
    splat: {n_cells: 2000, n_genes: 10000, group_prob: [512, 256, 128, 64, 32, 16, 10, 4, 2]}
    seeds: [202001, 202002, 202003, 202004, 202005]
  simulation-1-apart: {<<: *simulation-1, apart: true}
  simulation-4-apart: {<<: *simulation-4, apart: true}

experiments:
  inter:
    kind: transfer
    pairs: [simulation-1]
    reruns: 0
    methods:
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  unknown: &unknown
    kind: unknown
    pairs: [simulation-1]
    levels: [1, 2]
    markers_from: full_reference
    reruns: 0
    methods: [scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  unknown_refitted: {<<: *unknown, markers_from: cut_reference}
  unknown_apart: {<<: *unknown, pairs: [simulation-1-apart], levels: [1], markers_from: cut_reference}

run:
  papers: [huang2021]
  experiments:
    [inter, de_scale, rare_types, unknown, unknown_refitted, inter_apart, rare_types_apart, unknown_apart]
