sccatch-r:
  r: sccatch.R:annotate
  needs: markers
  tool: sccatch
  random: true
  probabilities: false
  implementation: package
  r_packages: [scCATCH, Seurat]
  install: 'scCATCH is on CRAN: install.packages(c("scCATCH", "Seurat"))'
  aliases: true
  params: {resolution: 0.5}
  min_query_cells: 21
  citation: "Shao et al. 2020, iScience 23:100882"
