"""How planning, scoring and the report grow with a study: 2,000 runs beside 20,000.

    python benchmarks/plan_size.py

Each dataset has 100 runs: ten methods, twice through five folds. The methods run on the first
dataset alone, and the others get a copy of its rows, since only the stages around them are timed.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import annobench
from annobench.config.load import load_study
from annobench.plan.jobs import Plan
from annobench.plan.workflow import manifest
from annobench.project import SNAKEFILE
from annobench.runner.rows import read_rows, write_rows
from annobench.stages import dataset, predict, tasks

METHODS = {
    f"knn-{k}": {"sklearn": "sklearn.neighbors.KNeighborsClassifier", "params": {"n_neighbors": k}}
    for k in range(1, 11)
}
STAGES = {"tables": "tables/scores.csv", "figures": "figures/figures.json", "report": "report.html"}


def prepare(folder: Path, n_datasets: int) -> None:
    cells = annobench.splat(n_cells=500, n_genes=500, seed=1, group_prob=[1] * 5)
    cells.write_h5ad(folder / "cells.h5ad")
    entry = {"path": str(folder / "cells.h5ad"), "layer": "X"}
    config = {
        "outdir": str(folder / "results"),
        "datasets": {f"set{number}": dict(entry) for number in range(n_datasets)},
        "methods": METHODS,
        "experiments": {"intra": {"kind": "folds", "repeats": 2}},
        "run": {"experiments": ["intra"], "methods": [*METHODS]},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    plan, log = Plan(load_study(config)), folder / "log"
    for key, job in plan.datasets.items():
        dataset.run(job.json, plan.outdir / "work/datasets" / key, log)
    for key, job in plan.tasks.items():
        tasks.run(job.json, plan.outdir / "work/tasks" / key, log)
    first = {}
    for key, job in plan.predictions.items():
        path, (_, source, method, _) = plan.outdir / f"predictions/{key}.json", key.split("/")
        if method not in first:
            predict.run(job.json, path, log)
            first[method] = read_rows(path)
        write_rows([row | {"dataset": source} for row in first[method]], path)
    (plan.outdir / "study.json").write_text(manifest(plan))


def seconds(folder: Path, *words: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, words)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    for n_datasets in (20, 200):
        with TemporaryDirectory() as name:
            folder = Path(name)
            prepare(folder, n_datasets)
            dry_run = ["--snakefile", SNAKEFILE, "--configfile", "config.yaml", "-n", "--forceall"]
            times = {"planning": seconds(folder, "snakemake", *dry_run)}
            for stage, output in STAGES.items():
                words = [stage, f"results/{output}", "log", "results/study.json"]
                times[stage] = seconds(folder, "annobench.stages", *words)
        shown = ", ".join(f"{stage} {taken:.1f} s" for stage, taken in times.items())
        print(f"{100 * n_datasets:,} runs: {shown}", flush=True)


if __name__ == "__main__":
    main()
