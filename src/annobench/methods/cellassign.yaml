cellassign:
  python: annobench.methods.cellassign:annotate
  needs: markers
  needs_counts: true
  tool: cellassign
  random: true
  probabilities: true
  implementation: package
  packages: [scvi-tools]
  install: >-
    install the optional extra, which brings PyTorch:
    pip install ".[cellassign]" in annobench's folder
  min_types: 2
  min_query_cells: 30
  params: {max_epochs: 400}
  citation: "Zhang et al. 2019, Nat Methods 16:1007; Gayoso et al. 2022, Nat Biotechnol 40:163"
