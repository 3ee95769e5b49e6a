"""Small made-up datasets, and the workflow's stages without Snakemake."""

import json
from importlib import import_module

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

from annobench.config.load import load_study
from annobench.evaluate.tabulate import tabulate
from annobench.plan.jobs import Plan
from annobench.plan.workflow import manifest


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


def run_stages(config):
    """Runs the jobs whose output is missing, in this process, and returns the tables."""
    plan = Plan(load_study(config))
    for stage, jobs, pattern in (
        ("dataset", plan.datasets, "work/datasets/{}"),
        ("tasks", plan.tasks, "work/tasks/{}"),
        ("predict", plan.predictions, "predictions/{}.json"),
    ):
        for key, job in jobs.items():
            output = plan.outdir / pattern.format(key)
            if not output.exists():
                log = plan.outdir / "logs" / stage / f"{key}.log"
                import_module(f"annobench.stages.{stage}").run(job.json, output, log)
    return tabulate(json.loads(manifest(plan)), plan.outdir)
