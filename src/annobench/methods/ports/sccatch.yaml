sccatch-py:
  python: annobench.methods.ports.sccatch:annotate
  needs: markers
  tool: sccatch
  random: true
  probabilities: false
  implementation: port
  packages: [igraph, numba, scikit-misc, scipy]
  min_query_cells: 21
  params: {resolution: 0.5}
  citation: "Shao et al. 2020, iScience 23:100882"
