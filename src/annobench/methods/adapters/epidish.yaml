cp-r: &epidish
  r: epidish.R:cp
  tool: cp
  random: false
  probabilities: false
  implementation: package
  r_packages: [EpiDISH, Seurat]
  install: 'EpiDISH is on Bioconductor: BiocManager::install(c("EpiDISH", "Seurat"))'
  aliases: true
  takes_aligned: true
  params: {n_genes: 2000}
  min_types: 2
  citation: "Teschendorff et al. 2017, BMC Bioinformatics 18:105"

rpc-r:
  <<: *epidish
  r: epidish.R:rpc
  tool: rpc
  random: false
  probabilities: false
