"""Heatmaps of methods by datasets."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from annobench.bench.report.drawing import Row
from annobench.bench.report.plots import ROW_HEIGHT, heatmap, two_places
from annobench.bench.report.shown_runs import best_first
from annobench.support.figure_style import METRIC_NAMES, text_width

STATUS_MARKS = {
    "failed": "fail",
    "timeout": "time",
    "out_of_memory": "mem",
    "not_applicable": "n/a",
}
HEATMAP_CAPTION = (
    "Each cell is a method's mean score on a dataset; yellow is better. Grey means that no run "
    "finished (fail: it stopped; time, mem: it passed a limit; n/a: it can't take the task), and "
    "† that only some did."
)


def dataset_rows(runs: pd.DataFrame, metrics: Sequence[str], heading: str) -> Iterator[Row]:
    if len(runs):
        height = runs["method"].nunique() * ROW_HEIGHT + 0.6 + text_width(runs["dataset"].unique())
        draw = partial(_maps, runs=runs, metrics=metrics)
        yield Row(heading, HEATMAP_CAPTION, height, draw, runs)


def _maps(strip: SubFigure, runs: pd.DataFrame, metrics: Sequence[str]) -> None:
    grid = strip.subplots(1, len(metrics), squeeze=False)[0]
    for axes, metric in zip(grid, metrics, strict=True):
        score_map(axes, runs, metric)
        axes.set_title(METRIC_NAMES[metric])


def score_map(axes: Axes, runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Draws the heatmap of methods by datasets, and returns its values."""
    order = {"index": best_first(runs, metric), "columns": runs["dataset"].unique()}
    cells = runs.groupby(["method", "dataset"])
    means = cells[metric].mean().unstack().reindex(**order)
    texts = pd.Series({key: _cell_text(cell, metric) for key, cell in cells}).unstack()
    texts = texts.reindex(**order)
    heatmap(axes, means, texts.fillna(""), absent=texts.isna())
    return means


def _cell_text(runs: pd.DataFrame, metric: str) -> str:
    finished = runs["status"] == "ok"
    if not finished.any():
        return STATUS_MARKS[runs["status"].mode()[0]]
    return two_places(runs[metric].mean()) + ("" if finished.all() else "†")
