# The default study with all ten ports on Simulation 3, which fills Figures 2 and 6; with Figure S6;
# and with Simulation 2's queries also drawn apart.
outdir: results/all-ten

run:
  experiments:
    [intra, inter, donors, aligned, variable_genes, genes, reads, de_scale, class_number,
     rare_types, unknown, scaling, inter_apart, de_scale_apart, rare_types_apart, unknown_apart,
     markers, marker_settings, consensus_threshold, marker_timing, label_resolution]

experiments:
  class_number:
    kind: transfer
    pairs: [simulation-3]
    reruns: 0
    methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
              scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
