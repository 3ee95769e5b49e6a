chetah-r:
  r: chetah.R:annotate
  tool: chetah
  random: false
  probabilities: false
  implementation: package
  r_packages: [CHETAH]
  install: 'CHETAH is on Bioconductor: BiocManager::install("CHETAH")'
  aliases: true
  params: {reject: false}
  min_types: 3
  min_shared_genes: 200
  citation: "de Kanter et al. 2019, Nucleic Acids Res 47:e95"
