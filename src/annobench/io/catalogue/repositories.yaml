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

  liver-aizarani:
    credit: >-
      Aizarani et al. 2019, Nature 572:199 (GSE124395), with the authors' clusters as grouped in the
      copy: up to 20 cells of each type, from northstaratlas/atlas_landmarks.
    species: human
    label: CellType
    parts:
      - counts:
          file: Aizaran_2019.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/5c2af78168a5d6956fdb56ee30ab3c2bc2b3f9b2/data/subsamples/Aizaran_2019.loom]
          sha256: b2b640d3c123d843e48f38feaf275e82d0c1e3dfcca1fa2ea4efeb20456fa8c5

  liver-tabula-muris:
    credit: >-
      Tabula Muris Consortium 2018, Nature 562:367, with the authors' labels: up to 20 cells of each
      type, from northstaratlas/atlas_landmarks.
    species: mouse
    label: CellType
    parts:
      - counts:
          file: Tabula_muris_2018_FACS_liver.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cd4cc13c8e79b74eae16371681ec2973c176e1b8/data/subsamples/Tabula_muris_2018_FACS_liver.loom]
          sha256: 681d7ba4308bbabf78da9dd1d86f8b44709196c255a36b7c270966d67e76d8f2

  muscle-tabula-muris:
    credit: >-
      Tabula Muris Consortium 2018, Nature 562:367, with the authors' labels: up to 20 cells of each
      type, from northstaratlas/atlas_landmarks.
    species: mouse
    label: CellType
    parts:
      - counts:
          file: Tabula_muris_2018_FACS_muscle.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cd4cc13c8e79b74eae16371681ec2973c176e1b8/data/subsamples/Tabula_muris_2018_FACS_muscle.loom]
          sha256: 988d918eefd43444d2830ee4aa52a92e242f972f604f0cb4b285c0bd382c43f9

  fat-tabula-muris:
    credit: >-
      Tabula Muris Consortium 2018, Nature 562:367, with the authors' labels: up to 20 cells of each
      type, from northstaratlas/atlas_landmarks.
    species: mouse
    label: CellType
    parts:
      - counts:
          file: Tabula_muris_2018_FACS_fat.loom
          urls: [https://raw.githubusercontent.com/northstaratlas/atlas_landmarks/cd4cc13c8e79b74eae16371681ec2973c176e1b8/data/subsamples/Tabula_muris_2018_FACS_fat.loom]
          sha256: 3c6c2f89476c725a5571f42b6f1197ca4223b36c47a62b60ece32636317a2532

  cellbench-five-lines:
    credit: >-
      Tian et al. 2019, Nat Methods 16:479 (GSE118767): the first plate of five cell lines by
      CEL-Seq2, labelled by the authors from genotypes, from LuyiTian/sc_mixology (MIT).
    species: human
    label: cell_line_demuxlet
    parts:
      - counts:
          file: sc_celseq2_5cl_p1.count.csv.gz
          urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_celseq2_5cl_p1.count.csv.gz]
          sha256: 577324d2fd427685144420536489202c68ae98cb22f5825c40c8cf41c5fe0a07
    labels:
      file: sc_celseq2_5cl_p1.metadata.csv.gz
      urls: [https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/sc_celseq2_5cl_p1.metadata.csv.gz]
      sha256: a6f5b206f891113162d2c9af27860c187a04ccd8848f9bc29be97dfa95eeadc4

  cell-lines-stoeckius:
    credit: >-
      Stoeckius et al. 2018, Genome Biol 19:224 (GSE108313): four cell lines, labelled by their
      hashtag antibodies, from kostkalab/scds (MIT).
    species: human
    label: hash_ID
    parts:
      - counts:
          file: sce_chcl.rda
          urls: [https://raw.githubusercontent.com/kostkalab/scds/c75fb2d2e8068e98e0eebbc0ea178f0ae6670816/data/sce_chcl.rda]
          sha256: 130727e66e33bd1f72f9f7e1bc6184aeb68213dce2ebe0967a07dbcad976b710

  zheng-sorted-small:
    credit: >-
      Zheng et al. 2017, Nat Commun 8:14049; a cell's label is the purified population that it came
      from: 3,774 cells, from stephenslab/fastTopics (BSD-2-Clause).
    species: human
    label: celltype
    parts:
      - counts: &zheng
          file: pbmc_facs.RData
          urls: [https://raw.githubusercontent.com/stephenslab/fastTopics/8406f5f4de379e7ff8b43ecfee93cca42a8e7a57/data/pbmc_facs.RData]
          sha256: 90ae0879b8c7ba4d456f9a0d1be964213b0dda6788a7b05b48d867b9f76f2946
          element: [pbmc_facs, counts]
        orientation: cells_by_genes
        genes: {<<: *zheng, element: [pbmc_facs, genes]}
        cells: {<<: *zheng, element: [pbmc_facs, samples]}

  pbmc-3k-seurat:
    credit: >-
      10x Genomics 2016, 3k PBMCs from a healthy donor, as Seurat reads them, from hmumme/scToolbox,
      with the labels of Seurat's tutorial as kept in the package clustifyr (MIT).
    species: human
    label: classified
    parts:
      - counts:
          file: pbmc3k.rda
          urls: [https://raw.githubusercontent.com/hmumme/scToolbox/ae12ae7cc6d26bd109adb9f9d9a335d559c1f024/data/pbmc3k.rda]
          sha256: d8f27cd6e0f1dc848a58ba1cbde9a7824c0e8271205c3682a54b56213961dac0
    labels:
      file: pbmc_meta.rda
      urls: [https://raw.githubusercontent.com/rnabioco/clustifyr/a38bd2363ed1dd8471e888a2d5e5117d8a88e038/data/pbmc_meta.rda]
      sha256: df238012d0de5b5ad60009cbce75ad8390899d2decf6944ecf2dfc8bca283e5b

  blood-kang-control:
    credit: >-
      Kang et al. 2018, Nat Biotechnol 36:89 (GSE96583), with the authors' labels: control cells
      from immunogenomics/harmony (GPL-3), and their labels from HelenaLC/muscat.
    species: human
    label: cluster_id
    parts:
      - counts: &kang
          file: pbmc_stim.RData
          urls: [https://raw.githubusercontent.com/immunogenomics/harmony/e04ab3a11c0feb167685d2221899b94387cfc3cc/data/pbmc_stim.RData]
          sha256: d85a18ce8ec9dcb4ac86c8e195ed53ff893c5952a7d6bf70035a17856c9dc0ef
          element: [pbmc.ctrl]
    labels:
      file: kang_se.rda
      urls: [https://raw.githubusercontent.com/HelenaLC/muscat/d5acab66a2468bb51368f527b6cd617de8253a67/data/kang_se.rda]
      sha256: f2d6728424b2d40a88ee6c6c2a1f543e9dc798e98990c4f11b5a625470ffe285
      element: [kang_se, colData]

  blood-kang-stimulated:
    credit: >-
      Kang et al. 2018, Nat Biotechnol 36:89 (GSE96583), with the authors' labels: cells treated
      with interferon beta from immunogenomics/harmony (GPL-3), and the labels of three donors from
      SimoneTiberi/distinct.
    species: human
    label: cell
    parts:
      - counts: {<<: *kang, element: [pbmc.stim]}
        cells:
          file: Kang_subset.RData
          urls: [https://raw.githubusercontent.com/SimoneTiberi/distinct/1482bcf3e5b0b20123ccbf41cf7216ddbe1de937/data/Kang_subset.RData]
          sha256: 9e2b4eb913f7bb104167ab84c91ac3104a21df6849a99954c862283e46c5db58
          element: [Kang_subset]
        subset: {stim: stim}

  immune-tabula-muris:
    credit: >-
      Tabula Muris Consortium 2018, Nature 562:367: 1,000 leukocytes by 10x, with the labels that
      they have in mafeiyang/ACTINN (GPL-3).
    species: mouse
    label: cell_type
    parts:
      - counts:
          file: ACTINN_train_set.csv.gz
          urls: [https://raw.githubusercontent.com/mafeiyang/ACTINN/c0d728138e8375ed42b52e563d2d3a62db1e4f67/test_data/train_set.csv.gz]
          sha256: 9d05490210b786211ee41afbf20072cc9e815ea6fd8518ed3de1335120f81bfc
        orientation: genes_by_cells
    labels:
      file: ACTINN_train_label.txt.gz
      urls: [https://raw.githubusercontent.com/mafeiyang/ACTINN/c0d728138e8375ed42b52e563d2d3a62db1e4f67/test_data/train_label.txt.gz]
      sha256: e5cf68b05faaa8da87050797ef596bc62928e24eb302c2403eedfd4bc9cccb9a
      header: [cell, cell_type]

  lung-immune-zilionis:
    credit: >-
      Zilionis et al. 2019, Immunity 50:1317 (GSE127465), with the authors' labels: 800 immune cells
      of healthy and tumour-bearing mouse lung, from SydneyBioX/CLUEY (GPL-2).
    species: mouse
    label: Major cell type
    parts:
      - counts:
          file: CLUEY_exampleData.rda
          urls: [https://raw.githubusercontent.com/SydneyBioX/CLUEY/65ce8e408d523414d4ccba6dac1cc199475d3989/data/exampleData.rda]
          sha256: d96e9193d8695189dceb22c3e7ba7ee1cb62e4040523f5854dc0f2f80f4b4f6d

  lung-tumour-zilionis:
    credit: >-
      Zilionis et al. 2019, Immunity 50:1317 (GSE127465), with the authors' labels: 300 cells of
      patients' lung tumours and blood, from carmonalab/scGate (GPL-3).
    species: human
    label: Major.cell.type
    parts:
      - counts:
          file: scGate_query.seurat.rda
          urls: [https://raw.githubusercontent.com/carmonalab/scGate/7df77c937572a5c93b2e6944aa5ef879d89d1750/data/query.seurat.rda]
          sha256: c19bf556dadac92b80bf320692a4846bf267bd41eafc59605794670424b85063

  pancreas-tumour-moncada:
    credit: >-
      Moncada et al. 2020, Nat Biotechnol 38:333 (GSE111672), with the authors' labels: the tumour
      PDAC-A, from caokai1073/uniPort (MIT).
    species: human
    parts:
      - counts:
          file: GSE111672_PDAC-A-indrop-filtered-expMat.txt.gz
          urls: [https://raw.githubusercontent.com/caokai1073/uniPort/285c4dee70de8e16936744610217765043b2a66d/R%20process/spot/GSE111672_PDAC-A-indrop-filtered-expMat.txt.gz]
          sha256: facdcaa5f5527c4adf6a6b26b432869b88283b97b2d79a38115d64449fa67dba
        orientation: genes_by_cells
        from_names: {cell_type: .+}

  pancreas-fetal-bastidas:
    credit: >-
      Bastidas-Ponce et al. 2019, Development 146:dev173849, with the authors' labels: 1,000 cells
      of day 15.5, from pwwang/scplotter (GPL-3).
    species: mouse
    label: SubCellType
    parts:
      - counts:
          file: pancreas_sub.rda
          urls: [https://raw.githubusercontent.com/pwwang/scplotter/bf209517b02cb830e41a82fc9623c3afc8b5ec87/data/pancreas_sub.rda]
          sha256: 2f29bf0633f21718c1206917369f2d5d4e9f3d5baf3bc4f0dfe6dcb7606a5db0

  stomach-mouse-cell-atlas:
    credit: >-
      Han et al. 2018, Cell 172:1091, with the labels of a later release of the Mouse Cell Atlas,
      from Papatheodorou-Group/scGOclust (GPL-3).
    species: mouse
    label: Idents.pbmc.
    parts:
      - counts:
          file: mmu_subset.rda
          urls: [https://raw.githubusercontent.com/Papatheodorou-Group/scGOclust/6c081b1fabd7ef787515935ecf4e841e45c7e0ed/data/mmu_subset.rda]
          sha256: f0896a1e2237a36c60665716495243969dbc882cbe66c9341cddadb1af6e1ea6
        from_names: {sample: "^[^.]+"}

  interneurons-tasic:
    credit: >-
      Tasic et al. 2016, Nat Neurosci 19:335 (GSE71585), with the authors' labels: interneurons of
      the visual cortex on 3,157 genes, as RPKM, from gillislab/MetaNeighbor (MIT).
    species: mouse
    parts:
      - counts: &interneurons
          file: mn_data.RData
          urls: [https://raw.githubusercontent.com/gillislab/MetaNeighbor/19357449b2a23348fd5eab36e9d80602c6c9d151/data/mn_data.RData]
          sha256: b7e9537d05f13912dbcf3450fd7af957bcb9a0b6cb1ab49a3a5f5690468eb55e
        subset: {study_id: GSE71585}

  interneurons-zeisel:
    credit: >-
      Zeisel et al. 2015, Science 347:1138 (GSE60361), with the authors' labels: interneurons of the
      cortex and hippocampus on 3,157 genes, from gillislab/MetaNeighbor (MIT).
    species: mouse
    parts:
      - counts: *interneurons
        subset: {study_id: GSE60361}

  oligodendrocytes-marques:
    credit: >-
      Marques et al. 2016, Science 352:1326 (GSE75330), with the authors' labels: 2,521 cells, from
      chernolabs/scX (MIT).
    species: mouse
    label: inferred_cell_type
    parts:
      - counts:
          file: scX_sce.rda
          urls: [https://raw.githubusercontent.com/chernolabs/scX/46ddbbd15204febdd7454b2acb8d957f84da6d7f/data/sce.rda]
          sha256: 8c134a48a81aa4965b20b62ad47fcaf224049ab858a3a3fc1d592a7da091c921

  cortex-nuclei-chen:
    credit: >-
      Chen et al. 2019, Nat Biotechnol 37:1452 (GSE126074), with the authors' labels: nuclei by
      SNARE-seq on 1,677 genes, from PeterZZQ/scMoMaT (MIT).
    species: mouse
    label: Ident
    parts:
      - counts:
          file: scMoMaT_GxC1.npz
          urls: [https://raw.githubusercontent.com/PeterZZQ/scMoMaT/39fd0972d9e84e2cfbc9c1a8b3f67359b8b21ff3/data/real/MOp_5batches/GxC1.npz]
          sha256: 44e48e6243954feafe0541f33b6b116093ca1ed4a25fc2f3ca146d89d1ab1bab
        genes:
          file: scMoMaT_genes.txt
          urls: [https://raw.githubusercontent.com/PeterZZQ/scMoMaT/cfd129f5cfd804aac3a2e5376eb94512b75b07f3/data/real/MOp_5batches/genes.txt]
          sha256: 9d722d1d281f5ff152dc8a1fb257fec883b8aa28ea3f4f79783d0595dd8b4833
          header: [gene]
        cells:
          file: scMoMaT_meta_c1.csv
          urls: [https://raw.githubusercontent.com/PeterZZQ/scMoMaT/798ec99fa1c5e96a8b3b3327fcaed954016c29e2/data/real/MOp_5batches/meta_c1.csv]
          sha256: 05ea13be8042f66ee51516ccf9fd28ca43972498a69748a9e89b5b1ca280b037

  cortex-allen-33-genes:
    credit: >-
      Yao et al. 2021, Cell 184:3222, with the authors' subclasses: neurons of three cortical areas
      on the genes of osmFISH, from JiawenChenn/St-review.
    species: mouse
    label: bio_celltype
    parts:
      - columns: {area: VISp}
        orientation: genes_by_cells
        counts:
          file: VISp_sc_cnt.txt
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/VISp_ref_external/VISp_sc_cnt.txt]
          sha256: d5e6a67d8cb3212f138b206b3eace17abff6b62b8f6b5afa39be123e88f6607c
        cells:
          file: VISp_sc_mta.txt
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/VISp_ref_external/VISp_sc_mta.txt]
          sha256: 532312f9a7ea7c0f76da955a8e45d4a0def23424bd6b726b58743eea1564e493
      - columns: {area: MOp}
        orientation: genes_by_cells
        counts:
          file: MOp_sc_cnt.txt
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/mop_ref_external/MOp_sc_cnt.txt]
          sha256: 50d48e45902ffea9586712f67ec2f65b5bcdc48a76b831373ef175f9e77b2d30
        cells:
          file: MOp_sc_mta.txt
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/mop_ref_external/MOp_sc_mta.txt]
          sha256: a29fd433e0c11e11b392f4e64319945c06bd2b075e6c1d40df0b1e2975a1d45b
      - columns: {area: SSp}
        orientation: genes_by_cells
        counts:
          file: sc_cnt.33gene.5392cell.genexrow.tsv
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/SSp_ref/external/sc_cnt.33gene.5392cell.genexrow.tsv]
          sha256: c502417539bc10dd52fff2ab4e8f1fe65a6eb0291f243f663ad8a718c3bd09a4
        cells:
          file: sc_mta.5392cell.tsv
          urls: [https://raw.githubusercontent.com/JiawenChenn/St-review/fe4629aa8133f4031cd0bf180c4f6d095f965d76/processed_data/SSP/osmfish/SSp_ref/external/sc_mta.5392cell.tsv]
          sha256: 0aa70e99aa834d1981e85ae52ab97fe989b9dee4df5f0138c14b00149d56ffe6

  retina-macosko:
    credit: >-
      Macosko et al. 2015, Cell 161:1202 (GSE63472), with the authors' cluster numbers: 50 cells of
      each of six clusters, on marker genes that were chosen with these labels, from
      olgabot/macosko2015 (MIT).
    species: mouse
    label: cluster
    parts:
      - counts:
          file: big_clusters_expression.csv
          urls: [https://raw.githubusercontent.com/olgabot/macosko2015/cb7210db3764d3e271c96ef766276ab7b3731763/data/05_make_rentina_subsets_for_teaching/big_clusters_expression.csv]
          sha256: df9600f12e6b8c4f17f0ca098dda138a62aca0afe0eeda6dd98e46476104f83e
        orientation: cells_by_genes
    labels:
      file: retina_clusteridentities.txt
      urls: [https://raw.githubusercontent.com/olgabot/macosko2015/575fa362ef9ba88daf7d852feeec42055dac7fba/data/00_original/retina_clusteridentities.txt]
      sha256: b7224ab7d61632fd34ca700c83aab22b509e5149222bb0918f87e47c1310d9fe
      header: [cell, cluster]

  worm-embryo-packer:
    credit: >-
      Packer et al. 2019, Science 365:eaax1971, with the authors' labels: amphid neurons of C.
      elegans and their precursors, from cole-trapnell-lab/monocle3 (MIT).
    label: cell.type
    parts:
      - counts:
          file: worm_embryo_expression_matrix.rds
          urls: [https://raw.githubusercontent.com/cole-trapnell-lab/monocle3/cb80ac4c1c8bc221787a195f33fd362bc1552847/inst/extdata/worm_embryo/worm_embryo_expression_matrix.rds]
          sha256: 79fef2d296a982a537ea925728b14e4b779bf162536d23f181fa6f711a5f198a
    labels:
      file: worm_embryo_coldata.rds
      urls: [https://raw.githubusercontent.com/cole-trapnell-lab/monocle3/cb80ac4c1c8bc221787a195f33fd362bc1552847/inst/extdata/worm_embryo/worm_embryo_coldata.rds]
      sha256: 425ee0efdad1af38e18dee109e1a371b5ebefd85365abd5c81e6daa7b57fd6e3

  worm-larva-cao:
    credit: >-
      Cao et al. 2017, Science 357:661, with the authors' labels: neurons of C. elegans larvae on
      5,000 genes, from cole-trapnell-lab/monocle3 (MIT).
    label: cao_cell_type
    parts:
      - counts:
          file: worm_l2_expression_matrix.rds
          urls: [https://raw.githubusercontent.com/cole-trapnell-lab/monocle3/cb80ac4c1c8bc221787a195f33fd362bc1552847/inst/extdata/worm_l2/worm_l2_expression_matrix.rds]
          sha256: 3864e933644ac73840fd8c08ddb72af8b7645a671fa772d1be5b5a0beef7823e
    labels:
      file: worm_l2_coldata.rds
      urls: [https://raw.githubusercontent.com/cole-trapnell-lab/monocle3/cb80ac4c1c8bc221787a195f33fd362bc1552847/inst/extdata/worm_l2/worm_l2_coldata.rds]
      sha256: 9ec34efcf360d0d03ea8c4d4a6507e70b33a71a895461c6b57e160899ec5f02a
