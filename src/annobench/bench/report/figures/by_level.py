"""Scores along the levels of an experiment."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import SubFigure

from annobench.bench.report.drawing import Row
from annobench.bench.report.plots import Looks, level_lines, levels_height, score_axis
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import each_or_all
from annobench.bench.statistics.means import experiment_scores
from annobench.support.figure_style import METRIC_NAMES

LINES_CAPTION = (
    "Points are the mean ± SD of the runs that finished, set a little apart so that ties show. "
    "A hollow point means that some runs failed, and a missing point that all did."
)
_MEANS_CAPTION = (
    "Points are means over the datasets, set a little apart so that ties show. A failed run counts "
    "as zero."
)


def levels_of(runs: pd.DataFrame) -> list[str]:
    """Numbers in rising order; names in the config's order."""
    levels = pd.Series(runs["level"].dropna().unique())
    numbers = pd.to_numeric(levels, errors="coerce")
    return list(levels[numbers.argsort()] if numbers.notna().all() else levels)


def level_rows(
    results: Results, runs: pd.DataFrame, metrics: Sequence[str], what: str
) -> Iterator[Row]:
    """A row for each dataset, or one for the mean of many. `what` says what the levels are."""
    for data, own in each_or_all(runs):
        steps = own[["level", "variant"]].apply(lambda step: ", ".join(step.dropna()), axis=1)
        own = own.assign(level=steps.replace("", "all"))
        points, caption = own, LINES_CAPTION
        if own["dataset"].nunique() > 1:
            points, caption = _means(results, own, metrics), _MEANS_CAPTION
        draw = partial(_lines, runs=points, metrics=metrics, what=what, style=results.looks)
        height = 2 + levels_height(levels_of(own))
        yield Row(f"{what} ({data})", caption, height, draw, own, needs_legend=True)


def _means(results: Results, runs: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """A row for each level and method."""
    levels = {
        level: pd.DataFrame(
            {
                name: experiment_scores(own, results.metrics[name], results.evidence)
                for name in metrics
            }
        )
        for level, own in runs.groupby("level", sort=False)
    }
    return pd.concat(levels, names=["level", "method"]).reset_index()


def _lines(
    strip: SubFigure, runs: pd.DataFrame, metrics: Sequence[str], what: str, style: Looks
) -> None:
    grid = strip.subplots(1, len(metrics), squeeze=False)[0]
    for axes, metric in zip(grid, metrics, strict=True):
        level_lines(axes, runs, levels_of(runs), metric, style)
        score_axis(axes, runs[[*metrics]].min(axis="columns"))
        axes.set(xlabel=what, ylabel=METRIC_NAMES[metric])
