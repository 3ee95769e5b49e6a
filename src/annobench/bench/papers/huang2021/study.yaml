# The study of Huang et al., laid over config/config.yaml. Simulations 1 to 4 have the paper's size.
# The paper's own datasets, and more repeats, are in config/paper.yaml.

# Added to each experiment under `run`, whoever defines it.
as_published:
  reruns: 1 # the findings rest on means over datasets
  params: {stop_on_empty_list: true} # as the SCINA package does
  marker_log2_fold_change: 0.3607 # Seurat 3 took its 0.25 as a natural logarithm

run:
  experiments:
    [intra, inter, donors, aligned, genes, reads, de_scale, class_number, rare_types, unknown,
     scaling, inter_apart, rare_types_apart, unknown_apart]
  pairs: [simulation-1]

simulations:
  simulation-1: &simulation-1
    splat:
      n_cells: 2000
      n_genes: 4000
      group_prob: [0.1, 0.3, 0.3, 0.1, 0.2]
      de_prob: [0.3, 0.2, 0.2, 0.3, 0.4]
      de_fac_scale: [0.2, 0.5, 0.2, 0.5, 0.4]
    seeds: [1, 2, 3, 4, 5]
  simulation-2: &simulation-2
    splat: {n_cells: 2000, n_genes: 10000, n_groups: 5, de_prob: 0.3}
    levels:
      low: {de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
      low-moderate: {de_fac_scale: [0.3, 0.5, 0.3, 0.5, 0.4]}
      moderate: {de_fac_scale: [0.5, 0.7, 0.5, 0.7, 0.6]}
      high: {de_fac_scale: [0.7, 0.9, 0.7, 0.9, 0.8]}
    seeds: [202001, 202002, 202003, 202004, 202005]
  simulation-3: &simulation-3
    splat: {n_cells: 10000, n_genes: 20000}
    levels:
      "10": {n_groups: 10}
      "20": {n_groups: 20}
      "30": {n_groups: 30}
      "40": {n_groups: 40}
      "50": {n_groups: 50}
    seeds: [1, 2]
  simulation-4: &simulation-4
    splat:
      n_cells: 2000
      n_genes: 10000
      group_prob: [512, 256, 128, 64, 32, 16, 10, 4, 2] # of 1,024
    seeds: [202001, 202002, 202003, 202004, 202005]
  simulation-5:
    splat: {n_genes: 4000, n_groups: 5}
    levels:
      "500": {n_cells: 500}
      "2500": {n_cells: 2500}
  simulation-1-apart: {<<: *simulation-1, apart: true, seeds: [1, 2]}
  simulation-2-apart: {<<: *simulation-2, apart: true, seeds: [202001, 202002]}
  simulation-3-apart: {<<: *simulation-3, apart: true}
  simulation-4-apart: {<<: *simulation-4, apart: true, seeds: [202001, 202002, 202003]}

# A simulation's seeds show a random method's spread, so these have no `reruns`.
experiments:
  de_scale: &simulated
    kind: transfer
    pairs: [simulation-2]
    describe: [embedding]
    reruns: 0
    # Ports of the versions that Huang et al. ran.
    methods: &ports
      [seurat-py, singler-legacy-py, cp-py, rpc-py, singlecellnet-py,
       scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  aligned: {kind: aligned, pairs: [lung, lung-reversed, lung-to-kidney], methods: *ports} # across studies
  variable_genes: # decides no finding, so it runs only if named
    kind: transfer
    sweep: {n_genes: [100, 200, 500, 1000, 2000, 5000]}
    describe: [condition_numbers]
    methods: [cp-py, rpc-py]
  genes:
    kind: genes
    pairs: [baron-human-donors]
    levels: [5000, 10000, 15000]
    drop: after_normalising
    normalised_again: [seurat] # as in the authors' script
    reruns: 0
    describe: [gene_totals]
    methods: *ports
  rare_types: &plain {<<: *simulated, pairs: [simulation-4], describe: []}
  # The three that H14 and H15 name. All ten take a third of the study's time, and two seeds can't decide H13.
  class_number: {<<: *plain, pairs: [simulation-3], methods: [seurat-py, cp-py, garnett-legacy-py]}
  unknown: &unknown
    kind: unknown
    pairs: [simulation-1]
    levels: [1, 2]
    markers_from: full_reference
    reruns: 0
    methods: [scmap-py, chetah-py, scid-py, garnett-legacy-py, scina-py]
  scaling: {<<: *plain, pairs: [simulation-5], launch: fresh}

  inter_apart: {<<: *plain, pairs: [simulation-1-apart]}
  # These two are costly, and run only if named.
  de_scale_apart: {<<: *plain, pairs: [simulation-2-apart]}
  class_number_apart: {<<: *plain, pairs: [simulation-3-apart]}
  rare_types_apart: {<<: *plain, pairs: [simulation-4-apart]}
  unknown_apart: {<<: *unknown, pairs: [simulation-1-apart], levels: [1], markers_from: cut_reference}
