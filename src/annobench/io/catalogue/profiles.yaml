# Bulk samples and means of cell types, each at a fixed commit. Every file has been read from its
# real bytes; none has been fetched from its address.
entries:
  profiles-blood-monaco:
    credit: >-
      Monaco et al. 2019, Cell Rep 26:1627: the authors' signature matrix of 17 sorted populations,
      from giannimonaco/ABIS.
    species: human
    parts:
      - counts:
          file: sigmatrixRNAseq.txt
          urls: [https://raw.githubusercontent.com/giannimonaco/ABIS/632992567ae98e6dd295bea9359c68ce4640a003/data/sigmatrixRNAseq.txt]
          sha256: a86eaadb747a9d69e9a22df2e0d01af785244211c68111b568e603d57816bb23
        orientation: genes_by_cells
        from_names: {cell_type: .+}

  profiles-blood-dice:
    credit: >-
      Schmiedel et al. 2018, Cell 175:1701 (DICE): ten bulk samples of each of six sorted
      populations on 5,000 genes, from AlmogAngel/xCell2 (GPL-3).
    species: human
    label: label
    parts:
      - counts:
          file: dice_demo_ref.rda
          urls: [https://raw.githubusercontent.com/AlmogAngel/xCell2/4bd7c8da9739684dbf82083a92a5f1fa6365687b/data/dice_demo_ref.rda]
          sha256: 5b808e82852aeca7216c2942b6b2f17dabec2d6001bd9fab69800c76ef4d92e1

  profiles-blood-novershtern:
    credit: >-
      Novershtern et al. 2011, Cell 144:296: the mean microarray of each of 38 sorted populations,
      from rnabioco/clustifyrdata (MIT).
    species: human
    parts:
      - counts:
          file: ref_hema_microarray.rda
          urls: [https://raw.githubusercontent.com/rnabioco/clustifyrdata/94e82a9bc1933cd134768b5791e209f79cdd301e/data/ref_hema_microarray.rda]
          sha256: e1c030eda80f7122c50848625e005f6dc57c000f09cfed5c92f3b7eb31b77282
        from_names: {cell_type: .+}

  profiles-brain-zhang:
    credit: >-
      Zhang et al. 2014, J Neurosci 34:11929: bulk RNA-seq of seven purified populations, from
      jumphone/scRef (MIT).
    species: mouse
    parts:
      - counts:
          file: scRef_MouseBrain_Zhang2014.txt
          urls: [https://raw.githubusercontent.com/jumphone/scRef/16d04950bb6c45946441e089fb18033059eae639/Reference/MouseBrain_Zhang2014/Reference_expression.txt]
          sha256: 551b9f03e5bc4a83fdd9fb098079d1ee2b7b5efd3c1163a4fb58419ed5bc9868
        orientation: genes_by_cells
        from_names: {cell_type: .+}

  profiles-liver-macparland:
    credit: >-
      MacParland et al. 2018, Nat Commun 9:4383: the mean of each of the authors' types, from
      Nanostring-Biostats/CellProfileLibrary (CC BY 4.0).
    species: human
    parts:
      - counts:
          file: Liver_HCA.RData
          urls: [https://raw.githubusercontent.com/Nanostring-Biostats/CellProfileLibrary/6668978653d6964de01cc33553bc35bd866fb7f8/Human/Adult/Liver_HCA.RData]
          sha256: 27273ad02931f7aaa700a3e5e9f2a5448785aa5badb39c5c9b94e56338cb9b68
          element: [profile_matrix]
        from_names: {cell_type: .+}

  profiles-retina-lukowski:
    credit: >-
      Lukowski et al. 2019, EMBO J 38:e100811: the mean of each of the authors' types, from
      Nanostring-Biostats/CellProfileLibrary (CC BY 4.0).
    species: human
    parts:
      - counts:
          file: Retina_HCA.RData
          urls: [https://raw.githubusercontent.com/Nanostring-Biostats/CellProfileLibrary/6668978653d6964de01cc33553bc35bd866fb7f8/Human/Adult/Retina_HCA.RData]
          sha256: 88bd238caf8be2010ec93779b66767686e159f7224332966ac8406994844b53c
          element: [profile_matrix]
        from_names: {cell_type: .+}
