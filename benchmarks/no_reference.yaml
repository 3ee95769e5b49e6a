# The task of labelling with no reference. All that is below is model-labelled, from names alone.
# A class is one or more names of the Cell Ontology, with all below them. The first that fits wins.
classes:
  broad:
    - [T cell]
    - [NK cell]
    - [lymphocyte of B lineage]
    - [dendritic cell]
    - [monocyte, macrophage, promonocyte]
    - [mast cell, basophil]
    - [granulocyte]
    - [platelet, megakaryocyte]
    - [erythroid lineage cell]
    - [hematopoietic precursor cell]
    - [endothelial cell]
    - [adipocyte]
    - [skeletal muscle satellite cell]
    - [stromal cell, fibroblast, mural cell, smooth muscle cell, myofibroblast, mesenchymal cell,
       mesenchymal stem cell]
    - [hepatocyte]
    - [pancreatic alpha cell]
    - [pancreatic beta cell]
    - [pancreatic delta cell]
    - [pancreatic PP cell]
    - [pancreatic epsilon cell]
    - [acinar cell]
    - [duct epithelial cell, pancreatic ductal cell, cholangiocyte]
    - [pneumocyte]
    - [ciliated cell]
    - [club cell, goblet cell, mucus secreting cell, basal cell, bronchial epithelial cell]
    - [retinal rod cell]
    - [retinal cone cell]
    - [retinal bipolar neuron]
    - [amacrine cell]
    - [retina horizontal cell]
    - [retinal ganglion cell]
    - [Mueller cell]
    - [astrocyte]
    - [oligodendrocyte, oligodendrocyte precursor cell]
    - [Schwann cell]
    - [neuron]
  # The finest types that CellTypist's immune model, the ready-made reference and the data all name.
  blood:
    - [CD4 T cell, regulatory T cell, helper T cell]
    - [CD8 T cell]
    - [NK cell]
    - [lymphocyte of B lineage]
    - [non-classical monocyte]
    - [classical monocyte, CD14-positive monocyte]
    - [plasmacytoid dendritic cell]
    - [conventional dendritic cell]
    - [platelet, megakaryocyte]
    - [hematopoietic precursor cell]

# Catalogue datasets. `names` gives the ontology's names for each label, or pattern of labels, that
# it does not know; null leaves those cells out. `own_study` is kept out of the references.
datasets:
  pbmc-3k-seurat: {blood: pbmc-3k}
  zheng-sorted-small: {blood: zheng, names: {CD34\+: [hematopoietic precursor cell]}}
  blood-kang-control: {blood: kang}
  blood-kang-stimulated: {blood: kang}
  # Its plasmablasts look like memory B cells, which are of the same class.
  blood-zanini: {blood: zanini, names: {unknown: null}}
  kidney-stewart:
    names:
      MNP[abd].*: [monocyte, macrophage]
      MNPc.*: [dendritic cell]
      NKT cell: [T cell, NK cell]
  lung-travaglini: &lung
    names:
      NK/NKT cell: [T cell, NK cell]
      basophil/mast cell: [mast cell]
      goblet/mucous cell: [goblet cell]
      adventitial cell: [fibroblast]
  lung-tabula-sapiens: *lung
  lung-tumour-zilionis:
    names:
      ND|Patient.*|bMyeloid.*: null
      .B cells|tPlasma cells: [B cell]
      .T cells: [T cell]
      .NK cells: [NK cell]
      .Neutrophils: [neutrophil]
      bBasophils|tMast cells: [mast cell]
      bMonocytes: [monocyte]
      tMoMacDC: [macrophage, dendritic cell]
      tpDC: [dendritic cell]
  liver-aizarani:
    names:
      Epithelial cell: [cholangiocyte]
      Macrovascular.*: [endothelial cell]
      Stellate.*: [fibroblast]
      T/NK cell: [T cell, NK cell]
  baron-human: {own_study: baron}
  pancreas-lawlor: {names: {Stellate: [fibroblast]}}
  pancreas-enge: {own_study: enge}
  pancreas-tumour-moncada:
    names:
      Cancer.*: null
      Ductal.*: [pancreatic ductal cell]
      Macrophages.*: [macrophage]
      mDCs.*: [dendritic cell]
      T cells & NK cells: [T cell, NK cell]
  retina-wang:
    names:
      .*amacrine: [amacrine cell]
      .*bipolar: [retinal bipolar neuron]
      Rod: [retinal rod cell]
      Cone: [retinal cone cell]
  baron-mouse: {own_study: baron, names: {immune_other: [leukocyte]}}
  pancreas-tabula-muris: {own_study: tabula-muris}
  liver-tabula-muris: {own_study: tabula-muris}
  muscle-tabula-muris: {own_study: tabula-muris}
  fat-tabula-muris: {own_study: tabula-muris}
  immune-tabula-muris: {own_study: tabula-muris}
  lung-immune-zilionis: {}
  oligodendrocytes-marques: {names: {.*: [oligodendrocyte]}}
  cortex-nuclei-chen:
    names:
      Mis: null
      E\d.*|Clau|In.: [neuron]
      Ast: [astrocyte]
      Oli.: [oligodendrocyte]
      Endo: [endothelial cell]
      Mic: [microglial cell]
      Peri: [pericyte]
  interneurons-zeisel: {names: {.*: [neuron]}}
  retina-macosko:
    names:
      "24": [retinal rod cell]
      "25": [retinal cone cell]
      26|27|33: [retinal bipolar neuron]
      "34": [Mueller cell]
  hypothalamus-merfish-anterior:
    names:
      Excitatory|Inhibitory: [neuron]
      OD .*: [oligodendrocyte]

# The reference that should be chosen for each. Its listed accuracy is the mean over those datasets.
tissues:
  human-blood: [pbmc-3k-seurat, zheng-sorted-small, blood-kang-control, blood-kang-stimulated,
                blood-zanini, kidney-stewart]
  human-lung: [lung-travaglini, lung-tabula-sapiens, lung-tumour-zilionis]
  human-liver: [liver-aizarani]
  human-pancreas: [baron-human, pancreas-lawlor, pancreas-enge, pancreas-tumour-moncada]
  human-retina: [retina-wang]
  mouse-blood: [immune-tabula-muris, lung-immune-zilionis]
  mouse-brain: [oligodendrocytes-marques, cortex-nuclei-chen, interneurons-zeisel,
                hypothalamus-merfish-anterior]
  mouse-common: [fat-tabula-muris]
  mouse-liver: [liver-tabula-muris]
  mouse-muscle: [muscle-tabula-muris]
  mouse-pancreas: [baron-mouse, pancreas-tabula-muris]
  mouse-retina: [retina-macosko]

nothing_fits: [cellbench-celseq2, cellbench-dropseq, cellbench-five-lines, cell-lines-stoeckius,
               worm-embryo-packer, worm-larva-cao]
