scmap-py:
  python: annobench.methods.ports.scmap:annotate
  tool: scmap
  random: true
  probabilities: false
  implementation: port
  in_blocks: cells
  packages: [numba]
  params: {reject: false}
  min_reference_cells: 10
  citation: Kiselev et al. 2018, Nature Methods 15:359, doi:10.1038/nmeth.4644
