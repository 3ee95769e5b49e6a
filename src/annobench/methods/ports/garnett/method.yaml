garnett-py: &garnett
  python: annobench.methods.ports.garnett.method:annotate
  needs: reference_and_markers
  tool: garnett
  random: true
  probabilities: false
  implementation: port
  packages: [numba, igraph]
  params: {version: "0.1.24", tolerance: 0.001}
  min_types: 2
  min_reference_cells: 60
  min_query_cells: 52
  min_shared_genes: 52
  citation: "Pliner et al. 2019, Nat Methods 16:983"

garnett-legacy-py:
  <<: *garnett
  params: {version: "0.1.4", tolerance: 0.001}
