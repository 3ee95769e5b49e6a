cellid-py:
  python: annobench.methods.ports.cellid:annotate
  needs: markers
  tool: cellid
  random: false
  probabilities: false
  implementation: port
  packages: [numba, scipy]
  min_query_cells: 52
  citation: "Cortal et al. 2021, Nat Biotechnol 39:1095"
