# The default study: every experiment of both papers, at a reduced size, on data that come from the
# package index. Your own config is laid over this one; config/README.md explains every key.

outdir: results
seed: 1
simulator: python
limits: {timeout_s: 3600, memory_mb: 16000}

run:
  experiments:
    - intra
    - inter
    - donors
    - aligned
    - variable_genes
    - genes
    - reads
    - de_scale
    - class_number
    - rare_types
    - unknown
    - scaling
    - inter_apart
    - de_scale_apart
    - class_number_apart
    - rare_types_apart
    - markers
    - marker_settings
    - consensus_threshold
    - marker_timing
    - label_resolution
  datasets: [baron-human, baron-mouse]
  pairs: [baron-human-donors, baron-mouse-donors, simulation-1]
  markers: [panglaodb-2019]

datasets:
  baron-human: {catalogue: baron-human, group: donor}
  baron-human-coarse:
    catalogue: baron-human
    rename_labels: # model-labelled
      {alpha: endocrine, beta: endocrine, gamma: endocrine, delta: endocrine, epsilon: endocrine,
       acinar: exocrine, ductal: exocrine, macrophage: immune, mast: immune, t_cell: immune,
       activated_stellate: stromal, quiescent_stellate: stromal, schwann: stromal}
  baron-human-reference: {catalogue: baron-human, subset: {donor: [human1, human2]}}
  # Unfiltered by gene, so that there are 15,000 to draw from.
  baron-human-query: {catalogue: baron-human, subset: {donor: [human3, human4]}, min_cells: 1}
  baron-mouse: {catalogue: baron-mouse, group: donor}
  baron-mouse-reference: {catalogue: baron-mouse, subset: {donor: mouse2}}
  baron-mouse-query: {catalogue: baron-mouse, subset: {donor: mouse1}}

pairs:
  baron-human-donors: {reference: baron-human-reference, query: baron-human-query}
  baron-mouse-donors: {reference: baron-mouse-reference, query: baron-mouse-query}

markers:
  panglaodb-2019: {catalogue: panglaodb-2019, species: human}

simulations:
  simulation-1: &simulation-1
    splat:
      n_cells: 2000
      n_genes: 4000
      group_prob: [0.1, 0.3, 0.3, 0.1, 0.2]
      de_prob: [0.3, 0.2, 0.2, 0.3, 0.4]
      de_fac_scale: [0.2, 0.5, 0.2, 0.5, 0.4]
  simulation-2: &simulation-2
    splat: {n_cells: 2000, n_genes: 10000, n_groups: 5, de_prob: 0.3}
    levels:
      low: {de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
      low-moderate: {de_fac_scale: [0.3, 0.5, 0.3, 0.5, 0.4]}
      moderate: {de_fac_scale: [0.5, 0.7, 0.5, 0.7, 0.6]}
      high: {de_fac_scale: [0.7, 0.9, 0.7, 0.9, 0.8]}
    seeds: [202001]
  simulation-3: &simulation-3
    splat: {n_cells: 2000, n_genes: 5000}
    levels:
      "10": {n_groups: 10}
      "20": {n_groups: 20}
      "30": {n_groups: 30}
      "40": {n_groups: 40}
      "50": {n_groups: 50}
  simulation-4: &simulation-4
    splat:
      n_cells: 2000
      n_genes: 10000
      group_prob: [512, 256, 128, 64, 32, 16, 10, 4, 2] # of 1,024
    seeds: [202001, 202002]
  simulation-5:
    splat: {n_genes: 4000, n_groups: 5}
    levels:
      "250": {n_cells: 250}
      "500": {n_cells: 500}
      "750": {n_cells: 750}
      "1000": {n_cells: 1000}
      "1250": {n_cells: 1250}
      "2500": {n_cells: 2500}
  simulation-1-apart: {<<: *simulation-1, apart: true}
  simulation-2-apart: {<<: *simulation-2, apart: true}
  simulation-3-apart: {<<: *simulation-3, apart: true}
  simulation-4-apart: {<<: *simulation-4, apart: true}

experiments:
  de_scale:
    kind: transfer
    pairs: [simulation-2]
    describe: [embedding]
    # Ports of the versions that Huang et al. ran.
    methods: &ports
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  intra:
    kind: folds
    methods:
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py,
       seurat-r, singler-r, cp-r, rpc-r, singler-py, svm, logistic, knn, majority, random]
  inter:
    kind: transfer
    methods:
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py,
       seurat-r, singler-r, cp-r, rpc-r, singler-py, svm, logistic, knn, majority, random,
       garnett-py, celltypist]
  donors:
    kind: folds
    by: group
    # A recommendation can rest on this experiment, so the classifiers take part.
    methods: &ports-and-classifiers
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py,
       singler-py, svm, logistic, knn]
  aligned: {kind: aligned, methods: *ports}
  variable_genes:
    kind: transfer
    sweep: {n_genes: [100, 200, 500, 1000, 2000, 5000]}
    describe: [condition_numbers]
    methods: [cp-py, rpc-py]
  genes:
    kind: genes
    pairs: [baron-human-donors]
    levels: [5000, 10000, 15000]
    describe: [gene_totals]
    methods: *ports
  reads:
    kind: reads
    pairs: [baron-human-donors]
    levels: [0.25, 0.5, 0.75]
    describe: [gene_totals]
    methods: *ports
  class_number: {kind: transfer, pairs: [simulation-3], methods: *ports}
  rare_types: {kind: transfer, pairs: [simulation-4], methods: *ports}
  unknown:
    kind: unknown
    pairs: [simulation-1]
    levels: [1, 2]
    methods: [scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  scaling: {kind: transfer, pairs: [simulation-5], launch: fresh, methods: *ports}
  inter_apart: {kind: transfer, pairs: [simulation-1-apart], methods: *ports}
  de_scale_apart: {kind: transfer, pairs: [simulation-2-apart], methods: *ports}
  class_number_apart: {kind: transfer, pairs: [simulation-3-apart], methods: *ports}
  rare_types_apart: {kind: transfer, pairs: [simulation-4-apart], methods: *ports}

  # Stress tests beyond the papers. Name them in run.experiments.
  rare: {kind: rare, levels: [5], methods: *ports-and-classifiers}
  reference_size: {kind: reference_size, levels: [0.1, 0.25, 0.5], methods: *ports-and-classifiers}
  label_noise: {kind: label_noise, levels: [0.1, 0.2, 0.4], methods: *ports-and-classifiers}

  # The MACA paper.
  markers:
    kind: markers
    datasets: [baron-human]
    describe: [markers_expressed]
    svm: true
    methods: &on-markers [maca-released, maca, scina-defaults-py, cellid-py, sccatch-py]
  marker_settings:
    kind: markers
    datasets: [baron-human]
    sweep: {score: [pliner, aucell, cim, ding], resolution: [0.2, 0.5, 1, 1.5]}
    methods: [maca-released, maca, sccatch-py]
  consensus_threshold:
    kind: markers
    datasets: [baron-human]
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
    methods: [maca-released]
  marker_timing: {kind: markers, datasets: [baron-human], launch: fresh, methods: *on-markers}
  label_resolution:
    kind: markers
    datasets: [baron-human, baron-human-coarse]
    methods: [maca-released]
  # On your own datasets, once named in run.experiments.
  composition: {kind: markers, methods: [maca-released, maca]}
  parts: {kind: markers, methods: [maca-released, maca]}
