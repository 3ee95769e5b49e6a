# Huang's real-data experiments on small subsets of public studies (see docs/results.md), which are
# not part of this repository. The renamings are model-labelled, from the label names alone.
outdir: results/subsets

datasets:
  pbmc-sorted:
    path: ../shared/data/pbmc_zheng_sorted.h5ad
    rename_labels:
      CD19+ B: B
      CD14+ Monocyte: CD14+ Mono
      CD56+ NK: NK
      CD4+ T Helper2: CD4 T
      CD4+/CD25 T Reg: CD4 T
      CD4+/CD45RA+/CD25- Naive T: CD4 T
      CD4+/CD45RO+ Memory: CD4 T
      CD8+ Cytotoxic T: CD8 T
      CD8+/CD45RA+ Naive Cytotoxic: CD8 T
  pbmc-3k:
    path: ../shared/data/pbmc_3k.h5ad
    rename_labels: {Naive CD4 T: CD4 T, Memory CD4 T: CD4 T}
  baron:
    path: ../shared/data/pancreas_baron_human.h5ad
    group: donor
    rename_labels: &stellate {activated_stellate: stellate, quiescent_stellate: stellate}
  lawlor:
    path: ../shared/data/pancreas_lawlor.h5ad
    rename_labels: {Gamma/PP: gamma}
  enge:
    path: ../shared/data/pancreas_enge.h5ad
    rename_labels: {mesenchymal: stellate}
  tm-lung-facs: {path: ../shared/data/tm_lung_facs.h5ad}
  tm-lung-droplet:
    path: ../shared/data/tm_lung_droplet.h5ad
    rename_labels: {non-classical monocyte: monocyte}
  baron-mouse:
    path: ../shared/data/pancreas_baron_mouse.h5ad
    rename_labels:
      <<: *stellate
      macrophage: leukocyte
      B_cell: leukocyte
      T_cell: leukocyte
      immune_other: leukocyte
  tm-pancreas:
    path: ../shared/data/tm_pancreas_facs.h5ad
    rename_labels:
      pancreatic A cell: alpha
      type B pancreatic cell: beta
      pancreatic D cell: delta
      pancreatic PP cell: gamma
      pancreatic ductal cell: ductal
      endothelial cell: endothelial
      pancreatic stellate cell: stellate
  segerstolpe: {path: ../shared/data/pancreas_segerstolpe.h5ad}
  cellbench-celseq2: {path: ../shared/data/cellbench_3cl_celseq2.h5ad}
  cellbench-5-lines: {path: ../shared/data/cellbench_5cl_celseq2.h5ad}
  cellbench-dropseq: {path: ../shared/data/cellbench_3cl_dropseq.h5ad}
  ding-dropseq:
    {path: ../shared/data/pbmc_ding_2protocols.h5ad, subset: {protocol: Drop-seq}, min_genes: 0}
  ding-indrops:
    {path: ../shared/data/pbmc_ding_2protocols.h5ad, subset: {protocol: inDrops}, min_genes: 0}

pairs:
  pbmc: {reference: pbmc-sorted, query: pbmc-3k}
  pancreas: {reference: baron, query: lawlor}
  tm-lung: {reference: tm-lung-facs, query: tm-lung-droplet}
  pancreas-enge: {reference: baron, query: enge}
  pancreas-segerstolpe: {reference: baron, query: segerstolpe}
  pancreas-mouse: {reference: baron-mouse, query: tm-pancreas}
  cellbench: {reference: cellbench-celseq2, query: cellbench-dropseq}
  cellbench-5-lines: {reference: cellbench-5-lines, query: cellbench-dropseq}
  pbmc-ding: {reference: ding-dropseq, query: ding-indrops}

experiments:
  intra:
    kind: folds
    datasets: [pbmc-sorted, pbmc-3k, baron, lawlor, tm-lung-facs, tm-lung-droplet]
    methods: &ports
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  inter: {kind: transfer, methods: *ports}
  beside:
    kind: transfer
    pairs: [pbmc, pancreas, tm-lung]
    methods: [seurat-r, singler-r, svm, majority, random]
  donors: {kind: folds, by: group, datasets: [baron], methods: *ports}
  aligned: {kind: aligned, pairs: [pancreas, tm-lung], methods: *ports}
  variable_genes:
    kind: transfer
    pairs: [pbmc, pancreas, tm-lung]
    sweep: {n_genes: [100, 200, 500, 1000, 2000, 5000]}
    describe: [condition_numbers]
    methods: [cp-py, rpc-py]
  genes:
    kind: genes
    pairs: [pancreas]
    levels: [5000, 10000, 15000]
    repeats: 5
    describe: [gene_totals]
    methods: *ports
  reads:
    kind: reads
    pairs: [pancreas]
    levels: [0.25, 0.5, 0.75]
    repeats: 2
    describe: [gene_totals]
    methods: *ports

run:
  papers: [huang2021]
  experiments: [intra, inter, beside, donors, aligned, variable_genes, genes, reads]
