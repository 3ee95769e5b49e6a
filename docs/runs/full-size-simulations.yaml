# Laid over config/paper.yaml: Simulations 1 to 4 alone, in the paper's design and the repaired one.
outdir: results/full-size
limits: {timeout_s: 3600, memory_mb: 20000}
experiments:
  inter:
    kind: transfer
    reruns: 0
    methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
              scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
run:
  papers: [huang2021]
  experiments:
    [inter, de_scale, class_number, rare_types, unknown,
     inter_apart, de_scale_apart, class_number_apart, rare_types_apart, unknown_apart]
  pairs: [simulation-1]
