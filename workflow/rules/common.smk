import shlex
import sys

from annobench.plan.workflow import code_of, manifest, plan_or_exit

# `config` holds only the user's settings; the plan lays them over config/config.yaml.
PLAN = plan_or_exit(config)
OUT = PLAN.outdir

# This Python, so that the environment need not be activated; -P keeps the user's files off its path.
STAGE = f"exec {shlex.quote(sys.executable)} -P -m annobench.stages"


wildcard_constraints:
    key=r"[\w/-]+",
