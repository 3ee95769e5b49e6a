# Does Garnett fail at the lowest DE scale once glmnet must converge as tightly as the package asks?
outdir: results/garnett-tolerance
limits: {timeout_s: 300}
simulations:
  lowest:
    splat: {n_cells: 2000, n_genes: 10000, n_groups: 5, de_prob: 0.3, de_fac_scale: [0.1, 0.3, 0.1, 0.3, 0.2]}
    seeds: [202001, 202002]
experiments:
  tolerance:
    kind: transfer
    sweep: {tolerance: [0.001, 0.000001]}
    marker_log2_fold_change: 0.3607
    reruns: 0
    methods: [garnett-legacy-py]
run: {experiments: [tolerance]}
