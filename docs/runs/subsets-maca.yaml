# The MACA paper's evaluation on seven datasets of 1,000 cells or more, with both marker databases.
# Most are subsets, and none is the paper's full input. The files are not part of annobench.

outdir: results/subsets-maca

datasets:
  pbmc-zheng:
    path: ../shared/data/pbmc_zheng_sorted.h5ad
    rename_labels:  # model-labelled; gives the paper's five types
      CD4+ T Helper2: T cell
      CD4+/CD25 T Reg: T cell
      CD4+/CD45RA+/CD25- Naive T: T cell
      CD4+/CD45RO+ Memory: T cell
      CD8+ Cytotoxic T: T cell
      CD8+/CD45RA+ Naive Cytotoxic: T cell
  pbmc-3k: {path: ../shared/data/pbmc_3k.h5ad}
  baron: {path: &baron ../shared/data/pancreas_baron_human.h5ad, group: donor}
  baron-coarse:
    path: *baron
    rename_labels:  # model-labelled
      {alpha: endocrine, beta: endocrine, gamma: endocrine, delta: endocrine, epsilon: endocrine,
       acinar: exocrine, ductal: exocrine, macrophage: immune, mast: immune, t_cell: immune,
       activated_stellate: stromal, quiescent_stellate: stromal, schwann: stromal}
  baron-two-kinds:
    path: *baron
    rename_labels:  # model-labelled
      {alpha: epithelial, beta: epithelial, gamma: epithelial, delta: epithelial, epsilon: epithelial,
       acinar: epithelial, ductal: epithelial, macrophage: other, mast: other, t_cell: other,
       activated_stellate: other, quiescent_stellate: other, schwann: other, endothelial: other}
  # These three have just 1,000 cells, so none is filtered out. The mouse's genes are matched to the
  # human markers as orthologues.
  travaglini: {path: ../shared/data/lung_travaglini.h5ad, min_genes: 1}
  tabula-sapiens: {path: ../shared/data/lung_tabula_sapiens.h5ad, min_genes: 1}
  tm-immune: {path: ../shared/data/tm_immune_droplet.h5ad, min_genes: 1}
  baron-mouse: {path: ../shared/data/pancreas_baron_mouse.h5ad}

stands_in_for:
  pbmc-zheng: zheng-sorted-20k
  baron: baron-human-full
  # Subsets too, for which the paper has no figure to compare.
  baron-coarse: null
  baron-two-kinds: null
  travaglini: null
  tabula-sapiens: null
  tm-immune: null

markers:
  PanglaoDB: {path: ../shared/markers/PanglaoDB_markers_27_Mar_2020.tsv.gz, species: human}
  CellMarker: {path: ../shared/markers/all_cell_markers.txt.gz, species: human}

experiments:
  markers:
    <<: &seven
      kind: markers
      datasets: [pbmc-zheng, pbmc-3k, baron, baron-mouse, travaglini, tabula-sapiens, tm-immune]
      markers: [PanglaoDB]
      reruns: 0 # the findings rest on means over datasets
      methods: [maca-released]
    sweep: {resolution: [0.2, 0.5, 1, 1.5]}
    svm: true
    methods: [maca-released, scina-defaults-py, cellid-py, sccatch-py]
  marker_settings:
    <<: *seven
    markers: [PanglaoDB, CellMarker]
    sweep: {score: [pliner, aucell, cim, ding]}
    describe: [markers_expressed]
  consensus_threshold:
    <<: *seven
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
  label_resolution: {<<: *seven, datasets: [baron, baron-coarse, baron-two-kinds]}

run:
  papers: [maca2022]
  experiments: [markers, marker_settings, consensus_threshold, label_resolution]
