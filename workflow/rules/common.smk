import os
import signal
import sys

from annobench.plan.resources import Requests
from annobench.plan.workflow import claim_or_exit, code_of, manifest, plan_or_exit

# `config` holds only the user's settings; the plan lays them over config/config.yaml.
PLAN = plan_or_exit(config, workflow.overwrite_configfiles or [])
OUT = PLAN.outdir

# This Python, so that the environment need not be activated. Its path stays out of the commands,
# or Snakemake would rerun them when it moves.
os.environ.update(ANNOBENCH_PYTHON=sys.executable)

# Under a rate limit, each finished job leaves a timer that wakes the scheduler every second for good,
# so a study's cost grows with the square of its jobs. Snakemake's own 100 a second protects nothing here.
_rate = getattr(workflow.scheduling_settings, "max_jobs_per_timespan", None)
if _rate and (_rate.max_jobs, _rate.timespan) == (100, 1):
    workflow.scheduling_settings.max_jobs_per_timespan = None


def stage(name, given="<<< {params.order:q}"):
    # -P keeps the user's files off Python's search path.
    python = 'ANNOBENCH_PARENT=$PPID PYTHONHASHSEED=0 exec "$ANNOBENCH_PYTHON" -P'
    return " ".join([python, "-m annobench.stages", name, "{output:q} {log:q}", given])


def request(name, resource):
    # Naming `input` makes Snakemake ask again once the inputs exist.
    return lambda wildcards, input, attempt: Requests(PLAN).request(
        name, wildcards.get("key", ""), attempt
    )[resource]


def threads_of(wildcards):
    """A timed job takes every local core, so that nothing runs beside it. The method gets one."""
    is_timed = PLAN.predictions[wildcards.key].alone
    return workflow.cores if is_timed and workflow.local_exec else 1


onstart:
    claim_or_exit(OUT)
    # Snakemake's handler can deadlock on its scheduler's lock. Local jobs end with this process,
    # and a cluster's are cancelled as on Ctrl-C.
    signal.signal(
        signal.SIGTERM, signal.SIG_DFL if workflow.local_exec else signal.default_int_handler
    )


wildcard_constraints:
    key=r"[\w/-]+",
