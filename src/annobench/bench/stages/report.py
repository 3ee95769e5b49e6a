"""Writes the report, and ends the run with a summary of what did not work."""

from pathlib import Path

from annobench.bench.plan.orders import ResultsOrder
from annobench.bench.plan.progress import say
from annobench.bench.plan.receipts import published, publishing
from annobench.bench.report.page import render_page
from annobench.bench.report.problems import summary
from annobench.bench.report.results import Results
from annobench.errors import InputError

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
