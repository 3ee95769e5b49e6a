"""Draws every figure, from the study's manifest and tables."""

from pathlib import Path

from annobench.plan.orders import ResultsOrder
from annobench.plan.receipts import published, publishing
from annobench.report.gallery import draw_figures
from annobench.report.results import Results

ORDER = ResultsOrder


def run(order: ResultsOrder, output: Path, log: Path) -> None:
    with publishing(order, "figures", output, published(order.outdir, "tables")) as folder:
        draw_figures(Results.of(order.outdir), folder)
