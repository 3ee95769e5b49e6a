"""Writes every table, from the study's manifest and the stored predictions."""

import json
from pathlib import Path

from annobench.evaluate.tabulate import tabulate
from annobench.tables import write_table


def run(argument: str, output: Path, log: Path) -> None:
    outdir = output.parents[1]
    tables = tabulate(json.loads(Path(argument).read_text()), outdir)
    # scores.csv comes last: it stands for them all.
    for name in sorted(tables, key=lambda name: name == output.stem):
        write_table(tables[name], output.with_stem(name))
