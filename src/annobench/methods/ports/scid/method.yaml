scid-py:
  python: annobench.methods.ports.scid.method:annotate
  tool: scid
  random: true
  probabilities: false
  implementation: port
  packages: [numba, scipy]
  min_types: 2
  min_reference_cells: 6
  min_query_cells: 2
  min_shared_genes: 2
  citation: "Boufea et al. 2020, iScience 23:100914"
