# Three real pairs, from files that are not part of this repository. The renamings are model-labelled.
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
    rename_labels: {activated_stellate: stellate, quiescent_stellate: stellate}
  enge: {path: ../shared/data/pancreas_enge.h5ad, rename_labels: {mesenchymal: stellate}}
  tm-immune:
    path: ../shared/data/tm_immune_droplet.h5ad
    rename_labels: {B cell: B cells, Granulocyte: Neutrophils, NK cell: NK cells, T cell: T cells}
  zilionis: {path: ../shared/data/lung_immune_zilionis_mouse.h5ad}

pairs:
  pbmc: {reference: pbmc-sorted, query: pbmc-3k}
  pancreas: {reference: enge, query: baron}
  immune: {reference: tm-immune, query: zilionis}
