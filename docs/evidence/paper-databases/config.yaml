# The MACA paper's experiments with its two marker databases, on six other datasets.
outdir: results/paper-databases

markers:
  PanglaoDB: {catalogue: panglaodb-2020, species: human}
  CellMarker: {catalogue: cellmarker-1, species: human}

experiments:
  markers:
    <<: &six
      kind: markers
      datasets: [baron-human, baron-mouse, lung-travaglini, lung-tabula-sapiens, kidney, retina]
      markers: [PanglaoDB]
      reruns: 0
      methods: [maca-released, maca]
    sweep: {resolution: [0.2, 0.5, 1, 1.5]}
    svm: true
    methods: [maca-released, maca, scina-defaults-py, cellid-py, sccatch-py]
  marker_settings:
    <<: *six
    markers: [PanglaoDB, CellMarker]
    sweep: {score: [pliner, aucell, cim, ding]}
    describe: [markers_expressed]
    methods: [maca-released]
  consensus_threshold:
    <<: *six
    sweep: {consensus_threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
    methods: [maca-released]
  label_resolution:
    <<: *six
    datasets: [baron-human, baron-human-coarse, baron-human-two-kinds]
    methods: [maca-released]

run:
  papers: [maca2022]
  experiments: [markers, marker_settings, consensus_threshold, label_resolution]
