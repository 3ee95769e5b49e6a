# The slow rivals, to be added to the published league:
#     annobench league --cores 2 --configfile config/league-heavy.yaml
# On a CPU that takes many hours. Choose fewer with --method and --pairs.
outdir: results/league-heavy
limits: {timeout_s: 36000}

run:
  methods: [scanvi, popv, symphony, xgboost, mlp]
