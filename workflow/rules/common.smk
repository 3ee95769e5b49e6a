import sys

from annobench.bench.plan.workflow import Rules

# `config` holds only the user's settings; the plan lays them over config/config.yaml.
RULES = Rules(config, sys.argv[1:])
OUT = RULES.plan.outdir


def order(stage):
    """The file that says what a job is to do. It counts as new only if the job's output is stale."""

    def of(wildcards):
        path, is_due = RULES.order_file(RULES.job(stage, wildcards))
        return path if is_due else ancient(path)

    return of


def data(stage):
    return lambda wildcards: RULES.job(stage, wildcards).inputs


def method_threads(wildcards):
    return RULES.job("predict", wildcards).order.threads


def method_gpus(wildcards):
    return RULES.job("predict", wildcards).order.gpus or None


def longest_first(wildcards):
    """Below 1, so that data are prepared first."""
    work = RULES.job("predict", wildcards).work
    return work / (work + 100)


def all_cores(wildcards):
    try:
        return max(workflow.cores, method_threads(wildcards))
    except WorkflowError:  # on a cluster, where no number of cores is given
        return method_threads(wildcards)


def stage(name):
    # -P keeps the user's files off Python's search path.
    return (
        "ANNOBENCH_THREADS={threads} ANNOBENCH_PARENT=$PPID PYTHONHASHSEED=0 "
        'exec "$ANNOBENCH_PYTHON" -P -m annobench.bench.stages '
        + name
        + " {input.order:q} {output:q} {log:q}"
    )


onstart:
    RULES.start()


wildcard_constraints:
    key=r"[\w/-]+",
