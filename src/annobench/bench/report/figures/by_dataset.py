"""Heatmaps of methods by datasets."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mode

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from annobench.bench.metrics import built_in_metrics
from annobench.bench.report.drawing import Row
from annobench.bench.report.plots import ROW_HEIGHT, heatmap, two_places
from annobench.bench.report.shown_runs import best_first
from annobench.bench.statistics.means import dataset_scores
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
    "† that some did not, and count as zero."
)
_COLUMNS_ACROSS = 27  # of a heatmap with numbers, on a page


def dataset_rows(runs: pd.DataFrame, metrics: Sequence[str], heading: str) -> Iterator[Row]:
    """Many datasets go down the page, with as many of the metrics as then fit across it."""
    if runs.empty:
        return
    down, across = runs["method"].unique(), runs["dataset"].unique()
    if is_turned := len(across) * len(metrics) > _COLUMNS_ACROSS and len(across) > len(down):
        down, across = across, down
    metrics = metrics[: max(_COLUMNS_ACROSS // len(across), 1)]
    draw = partial(_maps, runs=runs, metrics=metrics, is_turned=is_turned)
    yield Row(
        heading, HEATMAP_CAPTION, len(down) * ROW_HEIGHT + 0.6 + text_width(across), draw, runs
    )


def _maps(strip: SubFigure, runs: pd.DataFrame, metrics: Sequence[str], is_turned: bool) -> None:
    grid = strip.subplots(1, len(metrics), squeeze=False)[0]
    order = best_first(runs, metrics[0])
    for axes, metric in zip(grid, metrics, strict=True):
        score_map(axes, runs, metric, order, is_turned)
        axes.set_title(METRIC_NAMES[metric])
        axes.tick_params(labelleft=axes is grid[0])


def score_map(
    axes: Axes,
    runs: pd.DataFrame,
    metric: str,
    methods: Sequence[str] = (),
    is_turned: bool = False,
) -> pd.DataFrame:
    """Draws the heatmap of methods by datasets, and returns its values."""
    order = {"index": methods or best_first(runs, metric), "columns": runs["dataset"].unique()}
    statuses = runs.groupby(["method", "dataset"])["status"].agg(list).unstack().reindex(**order)
    scores = dataset_scores(runs, built_in_metrics()[metric]).T.reindex(**order)
    means = scores.where(statuses.map(lambda found: "ok" in found, na_action="ignore").eq(True))
    texts = means.map(lambda score: two_places(score) if pd.notna(score) else "")
    texts += statuses.map(lambda found: _mark(found) if isinstance(found, list) else "")
    values, texts, absent = (one.T if is_turned else one for one in (means, texts, statuses.isna()))
    heatmap(axes, values, texts, absent)
    return means


def _mark(statuses: list[str]) -> str:
    if "ok" not in statuses:
        return STATUS_MARKS[mode(statuses)]
    return "" if set(statuses) == {"ok"} else "†"
