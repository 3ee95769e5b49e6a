# Laid over config/paper.yaml: all five simulations in full, by Splatter, with the ten R packages.
# It takes days, and Splatter needs about 75 GB for the 50,000 cells of `scaling`, and 15 GB without.
outdir: results/full-size-packages
simulator: splatter
experiments:
  inter:
    kind: transfer
    reruns: 0
    methods: &packages
      [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r, scmap-r, chetah-r, scid-r, garnett-r, scina-r]
  class_number: {methods: *packages}
  scaling: {methods: *packages}
  unknown: {methods: [scmap-r, chetah-r, scid-r, garnett-r, scina-r]}
run:
  papers: [huang2021]
  experiments: [inter, de_scale, class_number, rare_types, unknown, scaling]
  pairs: [simulation-1]
  methods: *packages
