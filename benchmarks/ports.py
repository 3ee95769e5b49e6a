"""Times each port beside its R package on Simulation 1: one thread, counts in memory to labels.

    python benchmarks/ports.py [--repeats N] [TOOL ...]

Both sides go through the workflow's own runner, in turn, so that they meet the same noise. The best
of the repeats counts. A package that is not installed is left out.
"""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from workflow_run import run_workflow

TOOLS = [
    *("seurat", "singler", "cp", "rpc", "scmap", "chetah", "singlecellnet", "scid", "scina"),
    "garnett",
]
# Beside Garnett 0.1.4, the version that the paper ran.
PORTS = {tool: f"{tool}-py" for tool in TOOLS} | {"garnett": "garnett-legacy-py"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", default=TOOLS)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    methods = [name for tool in arguments.tools for name in (PORTS[tool], f"{tool}-r")]
    design = {"kind": "transfer", "pairs": ["simulation-1"], "repeats": arguments.repeats}
    config = {"experiments": {"pace": design}, "run": {"experiments": ["pace"], "methods": methods}}
    with TemporaryDirectory() as folder:
        scores, _ = run_workflow(config, Path(folder), cores=1)
    best = scores.groupby("method")["method_s"].min()
    table = pd.DataFrame(
        {
            tool: {"package_s": best[f"{tool}-r"], "port_s": best[PORTS[tool]]}
            for tool in arguments.tools
        }
    ).T.dropna()
    table["times_faster"] = table["package_s"] / table["port_s"]
    print(table.round(3).to_string())
    ratios = table["times_faster"].drop("garnett", errors="ignore")
    print(f"Geometric mean of {len(ratios)}, without Garnett: {np.exp(np.log(ratios).mean()):.1f}")
    subprocess.run(["Rscript", "-e", "cat('R used', sessionInfo()$BLAS, '\\n')"], check=True)


if __name__ == "__main__":
    main()
