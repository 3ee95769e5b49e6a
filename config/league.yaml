# Today's reference methods on 14 real pairs across studies, protocols and species: pancreas, lung,
# blood and cell lines. It downloads 110 MB. The renamings are model-labelled, from the names alone.
outdir: results/league

datasets:
  baron:
    catalogue: baron-human
    rename_labels:
      activated_stellate: stellate
      quiescent_stellate: stellate
      macrophage: leukocyte
      mast: leukocyte
      t_cell: leukocyte
  mouse:
    catalogue: baron-mouse
    rename_labels:
      activated_stellate: stellate
      quiescent_stellate: stellate
      macrophage: leukocyte
      B_cell: leukocyte
      T_cell: leukocyte
      immune_other: leukocyte
  lawlor: {catalogue: pancreas-lawlor, rename_labels: {Gamma/PP: gamma}}
  enge: {catalogue: pancreas-enge, rename_labels: {mesenchymal: stellate}}
  tabula-muris:
    catalogue: pancreas-tabula-muris
    rename_labels:
      pancreatic A cell: alpha
      type B pancreatic cell: beta
      pancreatic D cell: delta
      pancreatic PP cell: gamma
      pancreatic ductal cell: ductal
      endothelial cell: endothelial
      pancreatic stellate cell: stellate
      pancreatic acinar cell: acinar
  zanini:
    catalogue: blood-zanini
    rename_labels: {cDC: dendritic cell, pDC: dendritic cell, plasmablast: null, unknown: null}
  pbmc-3k:
    catalogue: pbmc-3k
    rename_labels:
      {B: B cell, CD14+ Mono: classical monocyte, FCGR3A+ Mono: nonclassical monocyte, NK: NK cell,
       Naive CD4 T: T cell, Memory CD4 T: T cell, CD8 T: T cell, DC: dendritic cell}
  celseq2: {catalogue: cellbench-celseq2}
  dropseq: {catalogue: cellbench-dropseq}

pairs:
  baron-to-lawlor: {reference: baron, query: lawlor}
  lawlor-to-baron: {reference: lawlor, query: baron}
  baron-to-enge: {reference: baron, query: enge}
  enge-to-baron: {reference: enge, query: baron}
  mouse-to-tabula-muris: {reference: mouse, query: tabula-muris}
  tabula-muris-to-mouse: {reference: tabula-muris, query: mouse}
  baron-to-mouse: {reference: baron, query: mouse}
  mouse-to-baron: {reference: mouse, query: baron}
  travaglini-to-tabula-sapiens: {reference: lung-travaglini, query: lung-tabula-sapiens}
  tabula-sapiens-to-travaglini: {reference: lung-tabula-sapiens, query: lung-travaglini}
  zanini-to-pbmc-3k: {reference: zanini, query: pbmc-3k}
  pbmc-3k-to-zanini: {reference: pbmc-3k, query: zanini}
  celseq2-to-dropseq: {reference: celseq2, query: dropseq}
  dropseq-to-celseq2: {reference: dropseq, query: celseq2}

run:
  experiments: [inter]
  methods:
    [adaptive, cp-py, rpc-py, singler-py, seurat-py, singlecellnet-py, scmap-py, chetah-py, scid-py,
     garnett-py, scina-py, logistic, svm, knn, mlp, xgboost, celltypist, symphony, harmony-knn, scanvi]
