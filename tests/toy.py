"""Small made-up datasets, and the workflow's stages without Snakemake."""

import json
import os
from pathlib import Path
from unittest.mock import patch

import anndata
import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from annobench.bench.config.load import load_study
from annobench.bench.evaluate.tabulate import tabulate
from annobench.bench.plan.jobs import Plan
from annobench.bench.plan.manifest import manifest, results_jobs
from annobench.bench.plan.outdir import claim
from annobench.bench.plan.progress import RETRY_FAILED
from annobench.bench.plan.staleness import is_stale
from annobench.bench.stages import run_stage
from annobench.bench.tasks.build import OpenCase


def toy_cells(types=("alpha", "beta", "gamma"), per_type=40, n_genes=300, seed=0):
    """Sorted by type and named after it, as some published files are."""
    rng = np.random.default_rng(seed)
    means = np.tile(np.random.default_rng(0).gamma(4, 0.5, n_genes), (len(types), 1))
    for position in range(len(types)):
        means[position, 20 * position : 20 * (position + 1)] *= 8
    codes = np.repeat(np.arange(len(types)), per_type)
    labels = np.array(types, dtype=object)[codes]
    obs = pd.DataFrame(
        {"cell_type": labels, "donor": [f"d{number % 4}" for number in range(len(codes))]},
        index=[f"{label}_{number}" for number, label in enumerate(labels)],
    )
    counts = sparse.csr_matrix(rng.poisson(means[codes]).astype(np.int32))
    return anndata.AnnData(counts, obs, pd.DataFrame(index=[f"G{n}" for n in range(n_genes)]))


def toy_config(folder, **changes):
    """A pair of toy datasets in `folder`, for `inter` alone."""
    for seed, name in enumerate(("one", "two")):
        if not (folder / f"{name}.h5ad").exists():
            toy_cells(seed=seed).write_h5ad(folder / f"{name}.h5ad")
    return {
        "outdir": str(folder / "results"),
        "cache": str(folder / "cache"),
        "datasets": {name: {"path": str(folder / f"{name}.h5ad")} for name in ("one", "two")},
        "pairs": {"toy": {"reference": "one", "query": "two"}},
        "run": {"experiments": ["inter"], "methods": ["majority"]} | changes.pop("run", {}),
    } | changes


def run_jobs(plan, stages, retry_failed=False):
    """Runs the jobs whose output is stale, in this process."""
    # A fork hangs in OpenMP's threads if an earlier test has started them.
    with (
        threadpool_limits(1),
        patch.dict(os.environ, {RETRY_FAILED: "1"} if retry_failed else {}),
        patch("annobench.bench.stages.predict.keep_freed_memory"),  # later tests measure memory
    ):
        for stage, jobs in stages.items():
            for key, job in jobs.items():
                if is_stale(job, retry_failed):
                    log = plan.outdir / "logs" / stage / f"{key}.log"
                    run_stage(stage, job.json(), job.output, log)


def run_stages(config, retry_failed=False):
    """Runs a study's methods, and returns its tables without storing them."""
    plan = Plan(load_study(config))
    run_jobs(plan, plan.stages, retry_failed)
    return tabulate(json.loads(manifest(plan)), plan.outdir)


def run_study(config, until="report", configfiles=()):
    """All that Snakemake would run."""
    plan = Plan(load_study(config)).checked()
    last = {stage: {stage: job} for stage, job in results_jobs(plan, configfiles).items()}
    lock = claim(plan.outdir)
    try:
        run_jobs(plan, plan.stages | dict([*last.items()][: [*last].index(until) + 1]))
    finally:
        lock.release()


def first_tasks(config):
    """The tasks of a study's first experiment on its first case."""
    plan = Plan(load_study(config))
    run_jobs(plan, {"dataset": plan.datasets})
    batch = plan.batches[0]
    case = OpenCase(plan.cases(batch)[0], plan.outdir, Path("work/changed"))
    return case.tasks(plan.tasks_order(batch))
