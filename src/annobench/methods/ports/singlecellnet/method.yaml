singlecellnet-py:
  python: annobench.methods.ports.singlecellnet.method:annotate
  tool: singlecellnet
  random: true
  probabilities: true
  implementation: port
  in_blocks: cells
  packages: [numba]
  min_types: 2
  min_reference_cells: 16
  min_shared_genes: 17
  citation: "Tan and Cahan 2019, Cell Syst 9:207"
