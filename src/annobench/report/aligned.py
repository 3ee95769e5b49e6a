"""Prediction after alignment: Huang's Figure S3."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import SubFigure

from annobench.report.comparison import HEATMAP_CAPTION, score_map
from annobench.report.figure import Drawing, Results
from annobench.report.plots import ROW_HEIGHT, Looks, box, score_axis
from annobench.report.selection import all_runs, best_first, paper_runs
from annobench.report.sheet import Row, sheet
from annobench.report.style import METRIC_NAMES, label_columns, looks, text_width
from annobench.statistics.runs import PAPER_METRICS


def huang_s3(results: Results) -> Iterator[Drawing]:
    after = paper_runs(results, "aligned")
    if after.empty:
        return
    height = after["method"].nunique() * ROW_HEIGHT + 0.6 + text_width(after["dataset"].unique())
    caption = (
        "Reference and query were aligned by Seurat's CCA, and each method was given the aligned "
        f"values, which are normalised and partly negative. {HEATMAP_CAPTION}"
    )
    rows = [Row("After alignment", caption, height, partial(_maps, runs=after), after)]
    # Only what finished on both sides, or a box would move by losing its hardest pair.
    key, before = ["method", "dataset"], all_runs(results, "inter")
    means = [runs.groupby(key)[PAPER_METRICS].mean().dropna() for runs in (before, after)]
    paired = means[0].join(means[1], how="inner", rsuffix="_aligned").reset_index()
    if len(paired):
        order = [name for name in best_first(after, "accuracy") if name in {*paired["method"]}]
        draw = partial(_shifts, paired=paired, order=order, style=looks(results.study["methods"]))
        caption = (
            "Each method before alignment (left, hollow) and after it (right, filled), with a dot "
            "for each pair on which both runs finished."
        )
        rows.append(
            Row("Before (hollow) and after (filled)", caption, 1.6 + text_width(order), draw)
        )
    title = "Prediction after alignment (Huang et al., Figure S3)"
    yield from sheet(results, "huang-s3", title, rows)


def _maps(strip: SubFigure, runs: pd.DataFrame) -> None:
    for axes, metric in zip(strip.subplots(1, len(PAPER_METRICS)), PAPER_METRICS, strict=True):
        score_map(axes, runs, metric)
        axes.set_title(METRIC_NAMES[metric])


def _shifts(strip: SubFigure, paired: pd.DataFrame, order: list[str], style: Looks) -> None:
    for axes, metric in zip(strip.subplots(1, len(PAPER_METRICS)), PAPER_METRICS, strict=True):
        for position, method in enumerate(order):
            own, colour = paired[paired["method"] == method], style[method].colour
            box(axes, own[metric], position - 0.2, colour, 0.32, filled=False)
            box(axes, own[f"{metric}_aligned"], position + 0.2, colour, 0.32)
        label_columns(axes, order)
        score_axis(axes, paired[[metric, f"{metric}_aligned"]].stack())
        axes.set_ylabel(METRIC_NAMES[metric])
