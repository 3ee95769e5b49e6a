from annobench.bench.plan.workflow import Rules

# `config` holds only the user's settings; the plan lays them over config/config.yaml.
RULES = Rules(workflow, config)
OUT = RULES.plan.outdir


def stage(name, threads="{threads}"):
    # -P keeps the user's files off Python's search path.
    python = 'ANNOBENCH_PARENT=$PPID PYTHONHASHSEED=0 exec "$ANNOBENCH_PYTHON" -P'
    return " ".join(
        [
            f"ANNOBENCH_THREADS={threads}",
            python,
            "-m annobench.bench.stages",
            name,
            "{output:q} {log:q} <<< {params.order:q}",
        ]
    )


onstart:
    RULES.start()


wildcard_constraints:
    key=r"[\w/-]+",
