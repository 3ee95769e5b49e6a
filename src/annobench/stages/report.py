"""Writes the report, and ends the run with a summary of what did not work."""

import json
import sys
from pathlib import Path

from annobench.errors import InputError
from annobench.files import atomic
from annobench.report.figure import Results
from annobench.report.page import render_page
from annobench.report.summary import summary


def run(argument: str, output: Path, log: Path) -> None:
    results = Results.read(Path(argument))
    print(summary(results.scores, results.outdir), file=sys.stderr)
    if not (results.scores["status"] == "ok").any():
        scores = results.outdir / "tables" / "scores.csv"
        raise InputError(f"no run gave a result, so there is no report; {scores} has each reason")
    figures = json.loads((results.outdir / "figures" / "figures.json").read_bytes())
    with atomic(output) as partial:
        partial.write_text(render_page(results, figures), encoding="utf-8")
    print(f"Report: {output}", file=sys.stderr)
