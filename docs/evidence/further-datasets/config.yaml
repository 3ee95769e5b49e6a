# Huang et al.'s experiments on real data, with the ports: the default study's six datasets, and further
# ones from the catalogue. The renamings are model-labelled.
outdir: results/further-datasets

datasets:
  blood-zheng:
    catalogue: zheng-sorted-small
    rename_labels:
      {CD19+ B: B, CD14+ Monocyte: CD14+ Mono, CD56+ NK: NK,
       CD4+ T Helper2: CD4 T, CD4+/CD25 T Reg: CD4 T, CD4+/CD45RA+/CD25- Naive T: CD4 T, CD4+/CD45RO+ Memory: CD4 T,
       CD8+ Cytotoxic T: CD8 T, CD8+/CD45RA+ Naive Cytotoxic: CD8 T}
  blood-kang:
    catalogue: blood-kang-control
    rename_labels:
      {B cells: B, CD14+ Monocytes: CD14+ Mono, CD4 T cells: CD4 T, CD8 T cells: CD8 T, NK cells: NK,
       Dendritic cells: DC, FCGR3A+ Monocytes: FCGR3A+ Mono, Megakaryocytes: Platelet}
  leukocytes: {catalogue: immune-tabula-muris}
  lung-immune: {catalogue: lung-immune-zilionis}
  fetal-pancreas: {catalogue: pancreas-fetal-bastidas}
  baron-human-merged:
    catalogue: baron-human
    rename_labels: {activated_stellate: stellate, quiescent_stellate: stellate}
  lawlor:
    catalogue: pancreas-lawlor
    rename_labels:
      {Alpha: alpha, Beta: beta, Delta: delta, Gamma/PP: gamma, Acinar: acinar, Ductal: ductal,
       Stellate: stellate}
  baron-mouse-merged:
    catalogue: baron-mouse
    rename_labels:
      {activated_stellate: stellate, quiescent_stellate: stellate, macrophage: leukocyte,
       B_cell: leukocyte, T_cell: leukocyte, immune_other: leukocyte}
  muris-pancreas:
    catalogue: pancreas-tabula-muris
    rename_labels:
      {pancreatic A cell: alpha, type B pancreatic cell: beta, pancreatic D cell: delta,
       pancreatic PP cell: gamma, pancreatic ductal cell: ductal, endothelial cell: endothelial,
       pancreatic stellate cell: stellate, pancreatic acinar cell: acinar}

pairs:
  zheng-to-kang: {reference: blood-zheng, query: blood-kang}
  kang-to-zheng: {reference: blood-kang, query: blood-zheng}
  lawlor-to-baron: {reference: lawlor, query: baron-human-merged}
  muris-to-baron: {reference: muris-pancreas, query: baron-mouse-merged}

experiments:
  intra:
    <<: &ports
      reruns: 0
      methods:
        [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
         scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
    kind: folds
    datasets:
      [baron-human, baron-mouse, lung-travaglini, lung-tabula-sapiens, kidney, retina,
       blood-zheng, blood-kang, leukocytes, lung-immune, fetal-pancreas]
  inter:
    <<: *ports
    kind: transfer
    pairs: [lung, lung-reversed, lung-to-kidney, zheng-to-kang, kang-to-zheng, lawlor-to-baron, muris-to-baron]
  # These counts are of molecules and not of reads, so the two show only what the first rules gave.
  genes:
    <<: *ports
    kind: genes
    pairs: [baron-human-donors]
    levels: [5000, 10000, 15000]
    drop: after_normalising
    normalised_again: [seurat]
    repeats: 2
    describe: [gene_totals]
  reads: {<<: *ports, kind: reads, pairs: [baron-human-donors], levels: [0.25, 0.5, 0.75], repeats: 2}

run:
  papers: [huang2021]
  experiments: [intra, inter, genes, reads]
