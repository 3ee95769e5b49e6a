# Small datasets in public repositories, each at a fixed commit. Every file has been read from its
# real bytes; none has been fetched from its address.
entries:
  pancreas-lawlor:
    credit: >-
      Lawlor et al. 2017, Genome Res 27:208 (GSE86469), with the authors' labels:
      up to 20 cells of each type, from northstaratlas/atlas_landmarks.
    species: human
    label: CellType
    parts:
      - counts:
          file: Lawlor_2016.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cc807add2738476bfc6f1a926d7d985e05888992/data/subsamples/Lawlor_2016.loom]
          sha256: d98eaa74b3b6506ea394d7b11f2134c38c4e525d0e88358eb4b0010201f98cc1

  pancreas-enge:
    credit: >-
      Enge et al. 2017, Cell 171:321 (GSE81547), with the authors' labels:
      up to 20 cells of each type, from northstaratlas/atlas_landmarks.
    species: human
    label: CellType
    parts:
      - counts:
          file: Enge_2017.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cc807add2738476bfc6f1a926d7d985e05888992/data/subsamples/Enge_2017.loom]
          sha256: 4e227ad8d3cb0e16110c9f72b16d1d50b230e6a0d902c8a70f246626e09c098c

  pancreas-tabula-muris:
    credit: >-
      Tabula Muris Consortium 2018, Nature 562:367, with the authors' labels:
      up to 20 cells of each type, from northstaratlas/atlas_landmarks.
    species: mouse
    label: CellType
    parts:
      - counts:
          file: Tabula_muris_2018_FACS_pancreas.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cc807add2738476bfc6f1a926d7d985e05888992/data/subsamples/Tabula_muris_2018_FACS_pancreas.loom]
          sha256: b67ac620d2d4fff2673991ecfb28ff4d2220c1138074c73afbfdb95517ea7085

  blood-zanini:
    credit: >-
      Zanini et al. 2018, PNAS 115:E12363, labelled again by its first author:
      up to 20 cells of each type, from northstaratlas/atlas_landmarks.
    species: human
    label: CellType
    parts:
      - counts:
          file: Zanini_2018.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cc807add2738476bfc6f1a926d7d985e05888992/data/subsamples/Zanini_2018.loom]
          sha256: b4167784360bbb11263def6a74ac4e4693fca331327f0e6dc9d1d7b610ee7e5e

  cellbench-celseq2:
    credit: >-
      Tian et al. 2019, Nat Methods 16:479 (GSE118767): three cell lines by CEL-Seq2, labelled by
      the authors from genotypes, from LuyiTian/sc_mixology (MIT).
    species: human
    label: cell_line_demuxlet
    parts:
      - counts:
          file: sc_celseq2.count.csv.gz
          urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_celseq2.count.csv.gz]
          sha256: a82aa89b8995aed412f4260c0adb343967e33a801af6f2e0aa647c1d897a5a21
    labels:
      file: sc_celseq2.metadata.csv.gz
      urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_celseq2.metadata.csv.gz]
      sha256: 78429916bac394d92d8c972059a8f195c5479ce578da04f1eb3ba599585ef3d9

  cellbench-dropseq:
    credit: >-
      Tian et al. 2019, Nat Methods 16:479 (GSE118767): three cell lines by Drop-seq, labelled by
      the authors from genotypes, from LuyiTian/sc_mixology (MIT).
    species: human
    label: cell_line_demuxlet
    parts:
      - counts:
          file: sc_dropseq.count.csv.gz
          urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_dropseq.count.csv.gz]
          sha256: 98c0bb6a9fbf4b93967ef82cef9985d7691cf59a31dc5b0b3699f70ed1a0fd08
    labels:
      file: sc_dropseq.metadata.csv.gz
      urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_dropseq.metadata.csv.gz]
      sha256: 4c48f3e13778e89192d9861095bc102cc0deb9eba1a7f47a093f5a058ce1aa6a
