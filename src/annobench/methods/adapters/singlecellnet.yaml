singlecellnet-r:
  r: singlecellnet.R:annotate
  tool: singlecellnet
  random: true
  probabilities: true
  implementation: package
  r_packages: [singleCellNet]
  install: >-
    singleCellNet is on GitHub:
    BiocManager::install(c("devtools", "fgsea", "pcahan1/singleCellNet@0d97865"))
  aliases: true
  min_types: 2
  min_reference_cells: 16
  min_query_cells: 10
  min_shared_genes: 17
  citation: "Tan and Cahan 2019, Cell Syst 9:207"
