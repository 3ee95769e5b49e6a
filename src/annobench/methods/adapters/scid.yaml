scid-r:
  r: scid.R:annotate
  tool: scid
  random: true
  probabilities: false
  implementation: package
  r_packages: [scID, Seurat, MAST, mclust, progress, svMisc]
  install: >-
    scID is on GitHub: BiocManager::install(c("MAST", "BatadaLab/scID@c6e1628"))
  aliases: true
  min_types: 2
  min_reference_cells: 6
  min_query_cells: 2
  min_shared_genes: 2
  citation: "Boufea et al. 2020, iScience 23:100914"
