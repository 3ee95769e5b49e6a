# Laid over packages.yaml: the ports, on the very cells that the packages had.
outdir: results/same-draws-ports
experiments:
  inter: &ports
    methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
              scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  rare_types: *ports
  de_scale: *ports
