"""Prediction after alignment: Figure S3."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import SubFigure

from annobench.bench.papers.huang2021.figures.selection import paper_runs
from annobench.bench.report.drawing import Drawing, Row, sheet
from annobench.bench.report.figures.by_dataset import dataset_rows
from annobench.bench.report.plots import Looks, boxes, score_axis
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import best_first
from annobench.bench.statistics.runs import PAPER_METRICS
from annobench.support.figure_style import METRIC_NAMES, label_columns, text_width


def huang_s3(results: Results) -> Iterator[Drawing]:
    after = paper_runs(results, "aligned")
    if after.empty:
        return
    heading = "After alignment by Seurat's CCA, on values that are normalised and partly negative"
    rows = [*dataset_rows(after, PAPER_METRICS, heading)]
    # Only what finished on both sides, or a box would move by losing its hardest pair.
    key, before = ["method", "dataset"], results.runs("inter")
    means = [runs.groupby(key)[PAPER_METRICS].mean().dropna() for runs in (before, after)]
    paired = means[0].join(means[1], how="inner", rsuffix="_aligned").reset_index()
    if len(paired):
        order = [name for name in best_first(after, "accuracy") if name in {*paired["method"]}]
        draw = partial(_shifts, paired=paired, order=order, style=results.looks)
        caption = (
            "Each method before alignment (left, hollow) and after it (right, filled), with a dot "
            "for each pair on which both runs finished."
        )
        rows.append(
            Row("Before (hollow) and after (filled)", caption, 1.6 + text_width(order), draw)
        )
    title = "Prediction after alignment (Huang et al., Figure S3)"
    yield from sheet(results, "huang-s3", title, rows)


def _shifts(strip: SubFigure, paired: pd.DataFrame, order: list[str], style: Looks) -> None:
    colours = [style[method].colour for method in order]
    for axes, metric in zip(strip.subplots(1, len(PAPER_METRICS)), PAPER_METRICS, strict=True):
        for column, shift in ((metric, -0.2), (f"{metric}_aligned", 0.2)):
            values = [paired.loc[paired["method"] == method, column] for method in order]
            places = [position + shift for position in range(len(order))]
            boxes(axes, values, colours, places, 0.32, filled=shift > 0)
        label_columns(axes, order)
        score_axis(axes, paired[[metric, f"{metric}_aligned"]].stack())
        axes.set_ylabel(METRIC_NAMES[metric])
