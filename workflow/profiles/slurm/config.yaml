# annobench run --profile workflow/profiles/slurm. docs/installing.md explains the requests.
executor: slurm
jobs: 100
local-cores: 1
latency-wait: 60
# A job that the cluster ended goes on from its last finished run.
retries: 2
keep-going: true
