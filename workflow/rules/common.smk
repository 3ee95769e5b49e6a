import shlex
import sys

from annobench.plan.workflow import code_of, manifest, plan_or_exit

# `config` holds only the user's settings; the plan lays them over config/config.yaml.
PLAN = plan_or_exit(config)
OUT = PLAN.outdir

# This Python, so that the environment need not be activated; -P keeps the user's files off its path.
STAGE = f"exec {shlex.quote(sys.executable)} -P -m annobench.stages"

# Under a rate limit, each finished job leaves a timer that wakes the scheduler every second for good,
# so a study's cost grows with the square of its jobs. Snakemake's own 100 a second protects nothing here.
_rate = getattr(workflow.scheduling_settings, "max_jobs_per_timespan", None)
if _rate and (_rate.max_jobs, _rate.timespan) == (100, 1):
    workflow.scheduling_settings.max_jobs_per_timespan = None


wildcard_constraints:
    key=r"[\w/-]+",
