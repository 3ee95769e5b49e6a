"""Writes the tasks of one experiment on one dataset, pair or simulation, into a folder."""

import json
from pathlib import Path

from annobench.experiments.build import build_tasks


def run(argument: str, output: Path, log: Path) -> None:
    order = json.loads(argument)
    outdir = Path(order["outdir"])
    build_tasks(order, outdir, output.relative_to(outdir)).write(output)
