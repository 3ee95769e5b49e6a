cellid-r:
  r: cellid.R:annotate
  needs: markers
  tool: cellid
  random: false
  probabilities: false
  implementation: package
  r_packages: [CelliD]
  install: 'CelliD is on Bioconductor: BiocManager::install("CelliD")'
  aliases: true
  min_query_cells: 52
  citation: "Cortal et al. 2021, Nat Biotechnol 39:1095"
