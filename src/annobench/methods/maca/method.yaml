maca:
  python: annobench.methods.maca.method:Maca
  in_blocks: sampled
  takes_panel: true
  needs: markers
  tool: maca
  random: true
  probabilities: false
  implementation: native
  packages: [igraph, numba]
  annotate_params: {reject: true}
  params:
    <<: &params
      score: pliner
      consensus_threshold: 0.5
      min_votes: 1
      resolutions: [1, 1.5, 2]
      neighbours: [3, 5, 10]
    reject: false
  citation: &citation "Xu et al. 2022, Bioinformatics 38:1756"

maca-released:
  python: annobench.methods.maca.released:annotate
  needs: markers
  tool: maca
  random: true
  probabilities: false
  implementation: port
  packages: [igraph, numba]
  keeps_empty_lists: true  # one such list switches the weighting off
  params: *params
  citation: *citation
