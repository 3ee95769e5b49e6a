"""Runs the workflow as far as its tables, for the benchmarks."""

import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from annobench.project import SNAKEFILE


def run_workflow(config: dict[str, Any], folder: Path, cores: int) -> tuple[pd.DataFrame, float]:
    """The scores, and the seconds that the whole command took."""
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    scores = "results/tables/scores.csv"
    options = ["--snakefile", SNAKEFILE, "--cores", str(cores), "--configfile", "config.yaml"]
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "snakemake", scores, *options, "--quiet", "all"],
        cwd=folder,
        check=True,
    )
    return pd.read_csv(folder / scores), time.perf_counter() - start
