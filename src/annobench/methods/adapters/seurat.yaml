seurat-r:
  r: seurat.R:annotate
  tool: seurat
  random: true
  probabilities: true
  implementation: package
  r_packages: [Seurat]
  install: 'Seurat is on CRAN: install.packages("Seurat"), or Debian''s r-cran-seurat'
  aliases: true
  takes_aligned: true
  min_reference_cells: 31
  min_query_cells: 50
  min_shared_genes: 31
  citation: "Stuart et al. 2019, Cell 177:1888"
