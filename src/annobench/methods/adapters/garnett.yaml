garnett-r:
  r: garnett.R:annotate
  needs: reference_and_markers
  tool: garnett
  random: true
  probabilities: false
  implementation: package
  r_packages: [garnett, monocle, glmnet, rly, assertthat, DelayedMatrixStats]
  install: >-
    garnett is on GitHub: BiocManager::install(c("monocle", "cole-trapnell-lab/garnett"))
  aliases: true
  params: {tolerance: 0.001}
  min_types: 2
  min_reference_cells: 60
  min_query_cells: 52
  min_shared_genes: 52
  citation: "Pliner et al. 2019, Nat Methods 16:983"
