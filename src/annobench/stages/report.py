"""Writes the report, and ends the run with a summary of what did not work."""

from pathlib import Path

from annobench.errors import InputError
from annobench.plan.orders import ResultsOrder
from annobench.plan.progress import say
from annobench.plan.receipts import published, publishing
from annobench.report.page import render_page
from annobench.report.results import Results
from annobench.report.summary import summary

ORDER = ResultsOrder


def run(order: ResultsOrder, output: Path, log: Path) -> None:
    outdir = order.outdir
    results = Results.of(outdir)
    say(outdir, summary(results.scores, outdir))
    if not (results.scores["status"] == "ok").any():
        scores = outdir / "tables" / "scores.csv"
        raise InputError(f"no run gave a result, so there is no report; {scores} has each reason")
    inputs = [*published(outdir, "tables"), *published(outdir, "figures")]
    with publishing(order, "report", output, inputs) as folder:
        (folder / output.name).write_text(render_page(results, outdir / "figures"), "utf-8")
    say(outdir, f"Report: {output}")
