# SCINA as the MACA paper ran it on marker databases. scina-py and scina-r have Huang's settings.
scina-defaults-py:
  python: annobench.methods.ports.scina:annotate
  needs: markers
  tool: scina
  implementation: port
  packages: [numba]
  rejects: true
  params: &defaults {reject: true, convergence_rate: 0.99, sensitivity_cutoff: 1}
  min_query_cells: 2
  citation: &citation "Zhang et al. 2019, Genes 10:531"

scina-defaults-r:
  r: scina.R:annotate
  needs: markers
  tool: scina
  implementation: package
  r_packages: [SCINA]
  install: 'SCINA is on CRAN: install.packages("SCINA")'
  aliases: true
  rejects: true
  params: *defaults
  min_query_cells: 2
  citation: *citation
