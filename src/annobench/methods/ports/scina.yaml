scina-py: &scina
  python: annobench.methods.ports.scina:annotate
  needs: markers
  tool: scina
  random: false
  probabilities: true
  implementation: port
  packages: [numba]
  params: {reject: false, convergence_rate: 0.999, sensitivity_cutoff: 0.9, stop_on_empty_list: false}
  min_query_cells: 2
  citation: "Zhang et al. 2019, Genes 10:531"

# The package's defaults, as the MACA paper ran it on marker databases. Above are Huang's settings.
scina-defaults-py:
  <<: *scina
  params: {reject: true, convergence_rate: 0.99, sensitivity_cutoff: 1, stop_on_empty_list: false}
