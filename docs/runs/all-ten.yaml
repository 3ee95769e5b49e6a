# The default study with all ten ports on Simulation 3, which fills Figures 2 and 6.
outdir: results/all-ten

experiments:
  class_number:
    kind: transfer
    pairs: [simulation-3]
    reruns: 0
    methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
              scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
