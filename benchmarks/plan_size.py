"""How planning and scoring grow with a study: 2,000 runs beside 20,000.

    python benchmarks/plan_size.py [HUNDREDS_OF_RUNS ...]

Each dataset has 100 runs: ten methods, twice through five folds. The methods run on the first
dataset alone, and the others get a copy of its rows, since only the stages around them are timed.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import annobench
from annobench.bench.config.load import load_study
from annobench.bench.evaluate.tabulate import tabulate
from annobench.bench.plan.jobs import Plan
from annobench.bench.plan.manifest import manifest
from annobench.bench.plan.records import read_records, write_records
from annobench.bench.stages import run_stage
from annobench.project import SNAKEFILE

METHODS = {
    f"knn-{k}": {"sklearn": "sklearn.neighbors.KNeighborsClassifier", "params": {"n_neighbors": k}}
    for k in range(1, 11)
}


def prepare(folder: Path, n_datasets: int) -> Plan:
    cells = annobench.splat(n_cells=500, n_genes=500, seed=1, group_prob=[1] * 5)
    cells.write_h5ad(folder / "cells.h5ad")
    entry = {"path": str(folder / "cells.h5ad"), "layer": "X"}
    config = {
        "outdir": str(folder / "results"),
        "datasets": {f"set{number}": dict(entry) for number in range(n_datasets)},
        "methods": METHODS,
        "experiments": {"intra": {"kind": "folds", "repeats": 2, "reruns": 0}},
        "run": {"experiments": ["intra"], "methods": [*METHODS]},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    plan, log = Plan(load_study(config)), folder / "log"
    for job in plan.datasets.values():
        run_stage("dataset", job.json(), job.output, log)
    first = next(iter(plan.predictions.values()))
    run_stage("predict", first.json(), first.output, log)
    records = read_records(first.output)
    for job in plan.predictions.values():
        own = [one.model_copy(update={"dataset": job.order.cases[0].source}) for one in records]
        write_records(own, job.output, tasks=[], drawn={})
    return plan


def main() -> None:
    for n_datasets in map(int, sys.argv[1:] or [20, 200]):
        with TemporaryDirectory() as name:
            plan, start = prepare(Path(name), n_datasets), time.perf_counter()
            dry_run = ["--snakefile", SNAKEFILE, "--configfile", "config.yaml", "-n", "--forceall"]
            command = [sys.executable, "-m", "snakemake", *dry_run]
            subprocess.run(command, cwd=name, check=True, capture_output=True)
            planned = time.perf_counter()
            tabulate(json.loads(manifest(plan)), plan.outdir)
            times = (
                f"planning {planned - start:.1f} s, scoring {time.perf_counter() - planned:.1f} s"
            )
        print(f"{100 * n_datasets:,} runs: {times}", flush=True)


if __name__ == "__main__":
    main()
