# The study of the MACA paper on one pancreas, laid over config/config.yaml. The paper's own datasets
# are in config/paper.yaml.

run:
  experiments: [markers, marker_settings, consensus_threshold, marker_timing, label_resolution]

datasets:
  baron-human-coarse:
    catalogue: baron-human
    rename_labels: # model-labelled
      {alpha: endocrine, beta: endocrine, gamma: endocrine, delta: endocrine, epsilon: endocrine,
       acinar: exocrine, ductal: exocrine, macrophage: immune, mast: immune, t_cell: immune,
       activated_stellate: stromal, quiescent_stellate: stromal, schwann: stromal}

experiments:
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
    reruns: 1
    methods: [maca-released, maca, sccatch-py]
  consensus_threshold:
    kind: markers
    datasets: [baron-human]
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
    reruns: 1
    methods: [maca-released]
  marker_timing:
    {kind: markers, datasets: [baron-human], launch: fresh, reruns: 0, methods: *on-markers}
  label_resolution:
    kind: markers
    datasets: [baron-human, baron-human-coarse]
    methods: [maca-released]
  # On your own datasets, once named in run.experiments.
  composition: {kind: markers, methods: [maca-released, maca]}
  parts: {kind: markers, methods: [maca-released, maca]}
