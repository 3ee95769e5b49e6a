# The default study, as `make run` runs it.
outdir: results/default
