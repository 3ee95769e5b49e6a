# The MACA paper's evaluation on ten small human datasets, with both marker databases. Most are
# subsets, and none is the paper's full input. The files are not part of annobench.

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
  # It has only 2,000 genes, so the usual filter would remove most cells.
  pbmc-ding: {path: ../shared/data/pbmc_ding_2protocols.h5ad, group: protocol, min_genes: 1}
  cellbench-5: {path: ../shared/data/cellbench_5cl_celseq2.h5ad, subset: {demuxlet_cls: SNG}}
  cellbench-3-celseq2: {path: ../shared/data/cellbench_3cl_celseq2.h5ad, subset: {demuxlet_cls: SNG}}
  cellbench-3-dropseq: {path: ../shared/data/cellbench_3cl_dropseq.h5ad, subset: {demuxlet_cls: SNG}}
  baron: {path: &baron ../shared/data/pancreas_baron_human.h5ad, group: donor}
  baron-coarse:
    path: *baron
    rename_labels:  # model-labelled
      {alpha: endocrine, beta: endocrine, gamma: endocrine, delta: endocrine, epsilon: endocrine,
       acinar: exocrine, ductal: exocrine, macrophage: immune, mast: immune, t_cell: immune,
       activated_stellate: stromal, quiescent_stellate: stromal, schwann: stromal}
  baron-donors-1-2: {path: *baron, subset: {donor: [human1, human2]}}
  baron-donors-3-4: {path: *baron, subset: {donor: [human3, human4]}}
  lawlor: {path: ../shared/data/pancreas_lawlor.h5ad}
  segerstolpe: {path: ../shared/data/pancreas_segerstolpe.h5ad, min_genes: 1}
  enge: {path: ../shared/data/pancreas_enge.h5ad}

stands_in_for:
  pbmc-zheng: zheng-sorted-20k
  cellbench-5: cellbench-10x
  baron: baron-human-full
  pbmc-ding: ding-pbmc
  # Subsets too, for which the paper has no figure to compare.
  baron-coarse: null
  lawlor: null
  segerstolpe: null
  enge: null

markers:
  PanglaoDB: {path: ../shared/markers/PanglaoDB_markers_27_Mar_2020.tsv.gz, species: human}
  CellMarker: {path: ../shared/markers/all_cell_markers.txt.gz, species: human}

experiments:
  markers:
    kind: markers
    datasets:
      [pbmc-zheng, cellbench-5, baron, pbmc-3k, pbmc-ding, lawlor, segerstolpe, enge,
       cellbench-3-celseq2, cellbench-3-dropseq]
    sweep: {score: [pliner, aucell, cim, ding], resolution: [0.2, 0.5, 1, 1.5]}
    describe: [markers_expressed]
    svm: true
    methods: &methods [maca-released, maca, scina-defaults-py, cellid-py, sccatch-py]
  consensus_threshold:
    kind: markers
    datasets: [cellbench-5, baron]
    markers: [PanglaoDB]
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
    methods: [maca-released]
  marker_timing:
    {kind: markers, datasets: [baron], markers: [PanglaoDB], launch: fresh, methods: *methods}
  label_resolution:
    kind: markers
    datasets: [baron, baron-coarse]
    markers: [PanglaoDB]
    methods: [maca-released]
  parts:
    kind: markers
    datasets: [baron-donors-1-2, baron-donors-3-4]
    markers: [PanglaoDB]
    methods: [maca-released]

run:
  papers: [maca2022]
  experiments: [markers, consensus_threshold, marker_timing, label_resolution, parts]
