scmap-r:
  r: scmap.R:annotate
  tool: scmap
  random: true
  probabilities: false
  implementation: package
  r_packages: [scmap]
  install: 'scmap is on Bioconductor: BiocManager::install("scmap")'
  aliases: true
  params: {reject: false}
  min_reference_cells: 10
  citation: "Kiselev et al. 2018, Nat Methods 15:359"
