# Huang's study with the original software throughout: Splatter, and the R packages in every
# experiment. docs/installing.md says how to get each; one that is missing is reported, and the
# rest run. For the paper's sizes and data too: --configfile config/paper.yaml config/originals.yaml

outdir: results/originals
simulator: splatter

run:
  papers: [huang2021]
  experiments:
    [intra, inter, donors, aligned, variable_genes, genes, reads, de_scale, class_number,
     rare_types, unknown, scaling, inter_apart, de_scale_apart, class_number_apart, rare_types_apart,
     unknown_apart]
  methods:
    [seurat-r, singler-r, cp-r, rpc-r, singlecellnet-r, scmap-r, chetah-r, scid-r, garnett-r, scina-r]

experiments:
  variable_genes:
    kind: transfer
    sweep: {n_genes: [100, 200, 500, 1000, 2000, 5000]}
    describe: [condition_numbers]
    methods: [cp-r, rpc-r]
