"""Runs the analysis that an experiment's flag `svm` asks for, on one dataset."""

import json
from pathlib import Path

from annobench.paper import analysis, load
from annobench.runner.rows import read_rows, write_rows


def run(argument: str, output: Path, log: Path) -> None:
    order = json.loads(argument)
    outdir = Path(order["outdir"])
    runs = [row for path in order["rows"] for row in read_rows(outdir / path)]
    analyse = load(analysis("svm"))
    rows = analyse(outdir / order["cells"], runs, order["params"], order["seed"], outdir)
    write_rows(rows, output)
