"""Writes the report, and ends the run with a summary of what did not work."""

import json
import sys
from pathlib import Path

from annobench.errors import InputError
from annobench.files import atomic
from annobench.report.page import render_page
from annobench.report.results import Results
from annobench.report.summary import summary


def run(argument: str, output: Path, log: Path) -> None:
    outdir = output.parent
    results = Results(json.loads(Path(argument).read_bytes()), outdir / "tables")
    print(summary(results.scores, outdir), file=sys.stderr)
    if not (results.scores["status"] == "ok").any():
        scores = outdir / "tables" / "scores.csv"
        raise InputError(f"no run gave a result, so there is no report; {scores} has each reason")
    with atomic(output) as partial:
        partial.write_text(render_page(results, outdir / "figures"), encoding="utf-8")
    print(f"Report: {output}", file=sys.stderr)
