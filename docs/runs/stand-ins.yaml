# What the default study lacks, from files in public repositories: PBMC pairs, a part of the paper's
# pancreas query, and the marker databases of the MACA paper. The renamings are model-labelled.
outdir: results/stand-ins

datasets:
  pbmc-sorted:
    catalogue: zheng-sorted-small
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
    catalogue: pbmc-3k-seurat
    rename_labels: {Naive CD4 T: CD4 T, Memory CD4 T: CD4 T}
  pbmc-kang:
    catalogue: blood-kang-control
    rename_labels:
      {B cells: B, CD14+ Monocytes: CD14+ Mono, CD4 T cells: CD4 T, CD8 T cells: CD8 T, NK cells: NK,
       Dendritic cells: DC, FCGR3A+ Monocytes: FCGR3A+ Mono, Megakaryocytes: Platelet}
  baron-stellate:
    catalogue: baron-human
    rename_labels: {activated_stellate: stellate, quiescent_stellate: stellate}
  lawlor:
    catalogue: pancreas-lawlor
    rename_labels:
      {Alpha: alpha, Beta: beta, Delta: delta, Gamma/PP: gamma, Acinar: acinar, Ductal: ductal,
       Stellate: stellate}

pairs:
  pbmc: {reference: pbmc-sorted, query: pbmc-3k}
  pbmc-dendritic: {reference: pbmc-kang, query: pbmc-3k}
  pancreas: {reference: baron-stellate, query: lawlor}

markers:
  PanglaoDB: {catalogue: panglaodb-2020, species: human}
  CellMarker: {catalogue: cellmarker-1, species: human}

experiments:
  inter:
    <<: &ports
      reruns: 0
      methods: [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
                scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
    kind: transfer
    pairs: [pbmc, pbmc-dendritic]
  genes:
    <<: *ports
    kind: genes
    pairs: [pancreas]
    levels: [5000, 10000, 15000]
    drop: after_normalising
    normalised_again: [seurat]
    repeats: 5
    describe: [gene_totals]
  markers:
    <<: &six
      kind: markers
      datasets: [baron-human, baron-mouse, pbmc-3k, lung-travaglini, lung-tabula-sapiens, kidney]
      markers: [PanglaoDB]
      reruns: 0
      methods: [maca-released]
    sweep: {resolution: [0.2, 0.5, 1, 1.5]}
    svm: true
    methods: [maca-released, scina-defaults-py, cellid-py, sccatch-py]
  marker_settings:
    <<: *six
    markers: [PanglaoDB, CellMarker]
    sweep: {score: [pliner, aucell, cim, ding]}
    describe: [markers_expressed]
  consensus_threshold:
    <<: *six
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}

run:
  papers: [huang2021, maca2022]
  experiments: [inter, genes, markers, marker_settings, consensus_threshold]
