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
  pbmc-kang:
    path: ../shared/data/pbmc_kang_ifnb.h5ad
    rename_labels:
      {B cells: B, CD14+ Monocytes: CD14+ Mono, CD4 T cells: CD4 T, CD8 T cells: CD8 T, NK cells: NK,
       Dendritic cells: DC, FCGR3A+ Monocytes: FCGR3A+ Mono, Megakaryocytes: Platelet}
  baron:
    path: ../shared/data/pancreas_baron_human.h5ad
    rename_labels: {activated_stellate: stellate, quiescent_stellate: stellate}
  enge: {path: ../shared/data/pancreas_enge.h5ad, rename_labels: {mesenchymal: stellate}}
  tm-immune:
    path: ../shared/data/tm_immune_droplet.h5ad
    rename_labels: {B cell: B cells, Granulocyte: Neutrophils, NK cell: NK cells, T cell: T cells}
  zilionis: {path: ../shared/data/lung_immune_zilionis_mouse.h5ad}

pairs:
  pbmc: {reference: pbmc-sorted, query: pbmc-3k}
  pbmc-dendritic: {reference: pbmc-kang, query: pbmc-3k}
  pancreas: {reference: enge, query: baron}
  immune: {reference: tm-immune, query: zilionis}

experiments:
  intra:
    kind: folds
    datasets: [pbmc-3k, pbmc-kang, baron, baron-mouse, lung-travaglini, tm-immune, zilionis]
    <<: &ports
      reruns: 0 # the findings rest on means over datasets
      methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
                scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  inter: {<<: *ports, kind: transfer, pairs: [pbmc, pbmc-dendritic, pancreas, lung, immune]}
  aligned: {<<: *ports, kind: aligned, pairs: [pancreas, lung, immune]}
  genes:
    <<: *ports
    kind: genes
    pairs: [pancreas]
    levels: [5000, 10000, 15000]
    drop: after_normalising
    repeats: 5
    describe: [gene_totals]
  reads:
    <<: *ports
    kind: reads
    pairs: [pancreas]
    levels: [0.25, 0.5, 0.75]
    repeats: 2
    describe: [gene_totals]

run:
  papers: [huang2021]
  experiments: [intra, inter, aligned, genes, reads]
