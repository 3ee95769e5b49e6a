scina-py:
  python: annobench.methods.ports.scina:annotate
  needs: markers
  tool: scina
  implementation: port
  packages: [numba]
  rejects: true
  params: {reject: false, convergence_rate: 0.999, sensitivity_cutoff: 0.9}
  min_query_cells: 2
  citation: "Zhang et al. 2019, Genes 10:531"
