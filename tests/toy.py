"""Small made-up datasets, and the workflow's stages without Snakemake."""

import json

import anndata
import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from annobench.bench.config.load import load_study
from annobench.bench.evaluate.tabulate import tabulate
from annobench.bench.plan.jobs import Plan
from annobench.bench.plan.manifest import manifest
from annobench.bench.plan.staleness import is_stale
from annobench.bench.stages.job import run_stage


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


def run_stages(config, retry_failed=False):
    """Runs the jobs whose output is stale, in this process, and returns the tables."""
    plan = Plan(load_study(config))
    stages = {"dataset": plan.datasets, "tasks": plan.tasks, "predict": plan.predictions}
    for stage, jobs in (stages | {"analysis": plan.analyses}).items():
        for key, job in jobs.items():
            if is_stale(job, retry_failed):
                order = type(job.order).model_validate(json.loads(job.json))
                # A fork hangs in OpenMP's threads if an earlier test has started them.
                with threadpool_limits(1):
                    run_stage(stage, order, job.output, plan.outdir / "logs" / stage / f"{key}.log")
    return tabulate(json.loads(manifest(plan)), plan.outdir)
