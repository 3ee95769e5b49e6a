"""What the harness adds to a run: the whole workflow's time on one core, less the methods' own.

    python benchmarks/harness.py

Twelve five-fold experiments of five methods make 300 runs in twelve jobs.
Snakemake, reading, start-up, isolation, storing and scoring all count.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from workflow_run import run_workflow

import annobench

METHODS = ["majority", "random", "cp-py", "singler-py", "logistic"]
N_DATASETS = 12


def main() -> None:
    with TemporaryDirectory() as name:
        folder, datasets = Path(name), {}
        for seed in range(N_DATASETS):
            cells = annobench.splat(n_cells=500, n_genes=2000, seed=seed, group_prob=[1] * 5)
            cells.write_h5ad(folder / f"{seed}.h5ad")
            datasets[f"set{seed}"] = {"path": f"{seed}.h5ad", "layer": "X"}
        config = {"datasets": datasets, "run": {"experiments": ["intra"], "methods": METHODS}}
        scores, seconds = run_workflow(config, folder, cores=1)
    in_methods, runs = scores["method_s"].sum(), (scores["status"] == "ok").sum()
    print(f"{runs} runs took {seconds:.0f} s, of which {in_methods:.0f} s in the methods.")
    print(f"The harness adds {(seconds - in_methods) / runs:.2f} s to each run.")


if __name__ == "__main__":
    main()
