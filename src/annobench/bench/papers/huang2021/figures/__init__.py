"""The numbered figures of Huang et al. Each is drawn only if the study has its data."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from annobench.bench.papers.beside_published import with_findings
from annobench.bench.papers.huang2021 import PAPER
from annobench.bench.papers.huang2021.figures import (
    aligned,
    comparison,
    ranks,
    rare_unknown,
    series,
)
from annobench.bench.papers.huang2021.figures.selection import reduction
from annobench.bench.report.drawing import Drawing, Painter
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import basis


def _beside_the_paper(painter: Painter, results: Results) -> Iterator[Drawing]:
    for drawing in painter(results):
        if len(drawing.runs):
            drawing = replace(drawing, basis=basis(results, drawing.runs, reduction))
        yield with_findings(drawing, PAPER.findings)


FIGURES: list[Painter] = [
    partial(_beside_the_paper, painter)
    for painter in (
        comparison.huang_1,
        series.huang_2,
        series.huang_3,
        rare_unknown.huang_4,
        series.huang_5,
        ranks.huang_6,
        aligned.huang_s3,
        rare_unknown.huang_s5,
        series.huang_s6,
        rare_unknown.repairs,
    )
]
