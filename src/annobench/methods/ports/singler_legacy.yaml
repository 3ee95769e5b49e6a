singler-legacy-py:
  python: annobench.methods.ports.singler_legacy:annotate
  tool: singler
  random: false
  probabilities: false
  implementation: port
  in_blocks: cells
  packages: [numba]
  takes_aligned: true
  min_types: 2
  min_shared_genes: 2
  citation: Aran et al. 2019, Nature Immunology 20:163, doi:10.1038/s41590-018-0276-y
