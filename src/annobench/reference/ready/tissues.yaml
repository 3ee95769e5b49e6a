# The ready-made references. Each has every profile of its `sources` (see sources.yaml), and also
# the types that are `common` to all tissues. The first source of a list is needed; if another
# can't be had, the reference is built without it. A source may be of the other species.
# `hallmarks` are textbook genes of the tissue's own types, model-labelled. They only decide whether
# its files are worth getting for a sample: the profiles decide whether it is chosen.
common:
  human:
    sources: [census, lung, blood-wilk, muscle, heart]
    types: &common
      [naive B cell, memory B cell, B cell, plasma cell, T cell, naive CD4 T cell, memory CD4 T cell,
       regulatory T cell, naive CD8 T cell, memory CD8 T cell, NK cell, classical monocyte,
       non-classical monocyte, macrophage, conventional dendritic cell, plasmacytoid dendritic cell,
       neutrophil, basophil, mast cell, platelet, erythroid lineage cell, endothelial cell,
       lymphatic endothelial cell, pericyte, smooth muscle cell, fibroblast, adipocyte,
       Schwann cell, mesothelial cell]
  mouse:
    sources:
      [mca-lung, mca-blood, mca-mammary-involution, mca-newborn-heart, mca-newborn-skin, mca-uterus,
       tm-fat, tm-heart, tm-lung]
    types: *common

hallmarks:
  - &adrenal [STAR, CYP11B1, CYP21A2, CYP17A1, SULT2A1, TH, DBH, PNMT, PHOX2B]
  - &bladder [UPK1A, UPK1B, UPK2, UPK3A, PSCA, KRT20]
  - &blood [CD34, SPINK2, PRSS57, MPO, ELANE, PRTN3, VPREB1, VPREB3, IGLL1, DNTT, KLF1, GATA1]
  - &bone [COL2A1, ACAN, COL9A1, COMP, IBSP, BGLAP, SP7, DMP1, CTSK, TNMD]
  - &brain
    [SNAP25, SYT1, RBFOX3, SLC17A7, SLC17A6, GAD1, GAD2, MBP, PLP1, MOG, MOBP, OLIG1, OLIG2, GPR17,
     AQP4, GFAP, SLC1A2, SLC1A3, P2RY12, TMEM119, FOLR1]
  - &cerebellum [GABRA6, PCP2, PCP4, CALB1, CA8, CAR8, ZIC1, BARHL1, GRID2]
  - &developing-brain [SOX2, PAX6, FABP7, HES5, DCX, NEUROD6, NEUROD2, EOMES, FOXG1, DLX2, NHLH1]
  - &epithelium [EPCAM, KRT8, KRT18, KRT19, KRT7, KRT5, KRT14, CDH1, ELF3, CLDN4]
  - &fetal-kidney [SIX2, CITED1, EYA1, LHX1, LYPD1, RET]
  - &fetal-liver [AFP, ALB, DLK1, APOA2, AHSG]
  - &heart [TNNT2, TNNI3, MYH6, MYH7, MYL2, MYL7, NPPA, RYR2, ACTC1]
  - &intestine
    [LGALS4, FABP1, FABP2, KRT20, VIL1, CDX2, CDH17, MUC2, ZG16, SPINK4, OLFM4, PHGR1, DEFA5, APOA4,
     SLC26A3, CHGA, TPH1]
  - &kidney
    [LRP2, CUBN, SLC34A1, MIOX, UMOD, SLC12A1, SLC12A3, AQP2, ATP6V1G3, ATP6V0D2, PAX2, PAX8, CDH16,
     NPHS2, KCNJ16]
  - &liver [ALB, APOA2, APOC3, CYP2E1, FGA, FGB, CPS1, AMBP, CLEC4G, STAB2, CD5L, CLEC4F]
  - &lung
    [SFTPC, SFTPB, SFTPA1, SFTPD, NAPSA, AGER, SCGB1A1, SCGB3A1, SCGB3A2, FOXJ1, TPPP3, DNAH12,
     BPIFB1, MARCO, MCEMP1, EAR2, KRT79]
  - &lymphoid [RGS13, MEF2B, AICDA, CXCL13, TOX2, CD5L, SPIC, CR2]
  - &mammary [CSN2, CSN3, CSN1S1, LALBA, ELF5, PRLR, WFDC18, SCGB2A2, ANKRD30A, OXTR, KRT14, AZGP1]
  - &muscle [ACTA1, MYH1, MYH2, MYH3, TNNT3, TNNC2, MYL1, NEB, PAX7, MYF5, MYOD1, CHODL]
  - &ovary [FOXL2, INHA, AMH, HSD17B1, CYP11A1, STAR, CYP17A1, NR5A1]
  - &pancreas
    [INS, INS1, INS2, GCG, IAPP, SST, PPY, PRSS1, PRSS2, CPA1, CTRB1, CFTR, PDX1, SLC4A4, FXYD2,
     ONECUT2, NKX6-1]
  - &placenta
    [CGA, PAGE4, CSH1, HLA-G, PAPPA2, PAEP, IGFBP1, PRL, DKK1, TPBPA, PRL3B1, PRL8A2, RHOX9, PLAC1]
  - &prostate [KLK3, KLK2, MSMB, NKX3-1, ACPP, ACP3, HOXB13, PBSN, SBP]
  - &retina
    [RHO, SAG, PDE6A, PDE6H, RCVRN, ARR3, CRX, VSX2, TRPM1, CABP5, RLBP1, TFAP2B, POU4F1, RBPMS,
     RPE65, ONECUT1]
  - &skin [KRT1, KRT10, KRT5, KRT14, KRTDAP, DMKN, COL17A1, MLANA, PMEL, DCT]
  - &squamous [KRT4, KRT13, KRT5, KRT15, SPRR3, CRNN, KRT78, KRT36]
  - &stomach [GKN1, GKN2, TFF1, TFF2, MUC5AC, MUC6, PGC, LIPF, ATP4A, ATP4B, CLDN18]
  - &testis [PRM1, PRM2, TNP1, SYCP1, SYCP3, DDX4, DAZL, INSL3]
  - &thymus [RAG1, DNTT, CCR9, PTCRA, CD1E, CD1A, ARPP21, PSMB11]
  - &uterus [PAEP, SCGB2A1, HOXA10, HOXA11, PGR, ESR1, EMX2, SPRR2F]

tissues:
  human-common:
    about: Immune, vascular and stromal cells, which every other reference has too
  human-adrenal:
    about: Adrenal gland, fetal nuclei
    sources: [fetal-adrenal]
    hallmarks: *adrenal
  human-bladder:
    about: Bladder, through the mouse's profiles
    sources: [mca-bladder, tm-bladder]
    hallmarks: *bladder
  human-blood:
    about: Blood and bone marrow
    also: [PBMC, bone marrow, immune]
    sources: [census, blood-immunodeficiency]
    hallmarks: *blood
  human-bone:
    about: Bone, cartilage and tendon, through the newborn mouse's profiles
    also: [cartilage, tendon]
    sources: [mca-newborn-rib]
    hallmarks: *bone
  human-brain:
    about: Cerebral cortex, nuclei and whole cells
    also: [cortex]
    sources: [brain-allen, brain-darmanis]
    hallmarks: *brain
  human-breast:
    about: Mammary gland, through the mouse's profiles
    also: [mammary gland]
    sources: [mca-mammary-virgin, mca-mammary-pregnancy, tm-mammary]
    hallmarks: *mammary
  human-cerebellum:
    about: Cerebellum, fetal nuclei
    sources: [fetal-cerebellum]
    hallmarks: *cerebellum
  human-epithelium:
    about: Any other epithelium, under one name
    sources: [prostate, esophagus, pancreas-enge, rectum]
    hallmarks: *epithelium
    only: epithelial cell
  human-esophagus:
    about: Esophagus
    also: [oesophagus]
    sources: [esophagus]
    hallmarks: *squamous
  human-fetal-brain:
    about: Cerebrum, fetal nuclei, with the mouse embryo's progenitors
    sources: [fetal-cerebrum, mca-fetal-brain]
    hallmarks: *developing-brain
  human-fetal-kidney:
    about: Kidney, fetal nuclei
    sources: [fetal-kidney]
    hallmarks: *fetal-kidney
  human-fetal-liver:
    about: Liver, fetal nuclei
    sources: [fetal-liver]
    hallmarks: *fetal-liver
  human-heart:
    about: Heart, adult and fetal
    sources: [heart, fetal-heart]
    hallmarks: *heart
  human-intestine:
    about: Ileum, colon and rectum
    also: [colon, rectum, ileum, gut, small intestine, large intestine]
    sources: [rectum, ileum, colon-stroma, colon-smillie, fetal-intestine]
    hallmarks: *intestine
  human-kidney:
    about: Kidney, through the mouse's profiles
    sources: [mca-kidney, tm-kidney]
    hallmarks: *kidney
  human-liver:
    about: Liver
    sources: [liver]
    hallmarks: *liver
  human-lung:
    about: Lung and airways
    also: [airway, trachea]
    sources: [lung, lung-adams, airway, lavage]
    hallmarks: *lung
  human-muscle:
    about: Skeletal muscle, adult and fetal
    also: [skeletal muscle]
    sources: [muscle, fetal-muscle]
    hallmarks: *muscle
  human-ovary:
    about: Ovary, through the mouse's profiles
    sources: [mca-ovary]
    hallmarks: *ovary
  human-pancreas:
    about: Pancreas
    also: [islets]
    sources: [pancreas-enge, pancreas-baron]
    hallmarks: *pancreas
  human-placenta:
    about: Placenta and decidua, first trimester
    also: [decidua]
    sources: [placenta, decidua]
    hallmarks: *placenta
  human-prostate:
    about: Prostate
    sources: [prostate]
    hallmarks: *prostate
  human-retina:
    about: Retina, adult cells and fetal nuclei
    also: [eye]
    sources: [retina, fetal-eye]
    hallmarks: *retina
  human-skin:
    about: Skin
    sources: [skin]
    hallmarks: *skin
  human-spleen:
    about: Spleen, and other lymphoid organs
    also: [lymph node, tonsil]
    sources: [spleen]
    hallmarks: *lymphoid
  human-stomach:
    about: Stomach, fetal nuclei, with the adult mouse's profiles
    sources: [fetal-stomach, mca-stomach]
    hallmarks: *stomach
  human-testis:
    about: Testis
    sources: [testis]
    hallmarks: *testis
  human-thymus:
    about: Thymus, fetal nuclei, with the mouse's thymocytes
    sources: [fetal-thymus, mca-thymus]
    hallmarks: *thymus

  mouse-common:
    about: Immune, vascular and stromal cells, which every other reference has too
  mouse-adrenal:
    about: Adrenal gland, through fetal human nuclei
    sources: [fetal-adrenal]
    hallmarks: *adrenal
  mouse-bladder:
    about: Bladder
    sources: [mca-bladder, tm-bladder]
    hallmarks: *bladder
  mouse-blood:
    about: Blood and bone marrow
    also: [PBMC, bone marrow, immune]
    sources: [mca-blood, mca-marrow, mca-marrow-kit, tm-marrow]
    hallmarks: *blood
  mouse-bone:
    about: Bone, cartilage and tendon, newborn
    also: [cartilage, tendon]
    sources: [mca-newborn-rib]
    hallmarks: *bone
  mouse-brain:
    about: Brain, with the human cortex's kinds of neuron
    also: [cortex]
    sources: [mca-brain, tm-brain, brain-allen]
    hallmarks: *brain
  mouse-epithelium:
    about: Any other epithelium, under one name
    sources: [mca-prostate, mca-uterus, mca-bladder, mca-mammary-virgin, mca-fetal-stomach]
    hallmarks: *epithelium
    only: epithelial cell
  mouse-fetal-brain:
    about: Brain, embryonic day 14.5
    sources: [mca-fetal-brain]
    hallmarks: *developing-brain
  mouse-heart:
    about: Heart, newborn and adult
    sources: [mca-newborn-heart, tm-heart]
    hallmarks: *heart
  mouse-intestine:
    about: Small and large intestine
    also: [colon, gut, small intestine, large intestine]
    sources: [mca-small-intestine, tm-colon]
    hallmarks: *intestine
  mouse-kidney:
    about: Kidney
    sources: [mca-kidney, tm-kidney]
    hallmarks: *kidney
  mouse-liver:
    about: Liver
    sources: [mca-liver, tm-liver]
    hallmarks: *liver
  mouse-lung:
    about: Lung
    also: [airway, trachea]
    sources: [mca-lung, tm-lung]
    hallmarks: *lung
  mouse-mammary-gland:
    about: Mammary gland, before, in and after pregnancy
    also: [breast]
    sources: [mca-mammary-virgin, mca-mammary-pregnancy, mca-mammary-involution, tm-mammary]
    hallmarks: *mammary
  mouse-muscle:
    about: Skeletal muscle, adult and newborn
    also: [skeletal muscle]
    sources: [mca-muscle, mca-newborn-muscle, tm-muscle]
    hallmarks: *muscle
  mouse-ovary:
    about: Ovary
    sources: [mca-ovary]
    hallmarks: *ovary
  mouse-pancreas:
    about: Pancreas, with the human islet's types
    also: [islets]
    sources: [mca-pancreas, tm-pancreas, pancreas-enge, pancreas-baron]
    hallmarks: *pancreas
  mouse-placenta:
    about: Placenta
    sources: [mca-placenta]
    hallmarks: *placenta
  mouse-prostate:
    about: Prostate
    sources: [mca-prostate]
    hallmarks: *prostate
  mouse-retina:
    about: Retina, through the human profiles
    also: [eye]
    sources: [retina, fetal-eye]
    hallmarks: *retina
  mouse-skin:
    about: Skin, newborn and adult
    sources: [mca-newborn-skin, tm-skin]
    hallmarks: *skin
  mouse-spleen:
    about: Spleen, and other lymphoid organs
    also: [lymph node]
    sources: [mca-spleen]
    hallmarks: *lymphoid
  mouse-stomach:
    about: Stomach, adult and embryonic
    sources: [mca-fetal-stomach, mca-stomach]
    hallmarks: *stomach
  mouse-testis:
    about: Testis
    sources: [mca-testis]
    hallmarks: *testis
  mouse-thymus:
    about: Thymus, with the fetal human epithelium
    sources: [mca-thymus, fetal-thymus]
    hallmarks: *thymus
  mouse-tongue:
    about: Tongue, with the human esophagus's epithelium
    also: [esophagus]
    sources: [esophagus, tm-tongue]
    hallmarks: *squamous
  mouse-uterus:
    about: Uterus
    sources: [mca-uterus]
    hallmarks: *uterus
