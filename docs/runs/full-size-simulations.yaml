# Laid over config/paper.yaml: its five simulations alone, with one timing repeat.
outdir: results/full-size
limits: {timeout_s: 3600, memory_mb: 20000}
experiments:
  scaling: {repeats: 1}
run:
  papers: [huang2021]
  experiments: [inter, de_scale, class_number, rare_types, unknown, scaling]
  pairs: [simulation-1]
  methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
            scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
