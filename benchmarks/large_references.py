"""Time and memory of whole runs at 5,000 and 50,000 cells, each in a fresh process.

    python benchmarks/large_references.py [--repeats N] [--cells N ...] [--methods M ...]

`around_s` is what is not the method: start-up, reading, and finding the markers. `before_mb` is the
memory that a run holds before the method starts.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from workflow_run import run_workflow

METHODS = [
    *("adaptive", "seurat-py", "singler-legacy-py", "cp-py", "rpc-py", "scmap-py", "chetah-py"),
    *("singlecellnet-py", "scid-py", "garnett-legacy-py", "scina-py"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--cells", nargs="+", type=int, default=[5000, 50_000])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    levels = {str(cells): {"n_cells": cells} for cells in options.cells}
    design = {"kind": "transfer", "pairs": ["large"], "launch": "fresh", "reruns": 0}
    config = {
        "simulator": "python",
        "simulations": {"large": {"splat": {"n_genes": 20_000, "n_groups": 5}, "levels": levels}},
        "experiments": {"size": design | {"repeats": options.repeats}},
        "run": {"experiments": ["size"], "methods": options.methods},
    }
    with TemporaryDirectory() as folder:
        scores, _ = run_workflow(config, Path(folder), cores=1)
    scores["around_s"] = scores["wall_s"] - scores["method_s"]
    scores["before_mb"] = scores["peak_mb"] - scores["method_mb"]
    costs = scores.groupby(["query_cells", "method"])[
        ["wall_s", "around_s", "before_mb", "peak_mb"]
    ]
    print(costs.median().round(1).to_string())


if __name__ == "__main__":
    main()
