"""Heatmaps of methods by datasets, with box plots: Huang's Figure 1 and its like."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from annobench.papers.huang2021.panels import paper_panel
from annobench.report.figure import Drawing, Results
from annobench.report.plots import (
    ROW_HEIGHT,
    SCORE_SCALE,
    Looks,
    box,
    heatmap,
    score_colours,
    two_places,
)
from annobench.report.selection import all_runs, basis, best_first, paper_runs
from annobench.report.sheet import letters
from annobench.report.style import (
    METRIC_NAMES,
    PAGE_WIDTH,
    looks,
    new_figure,
    text_width,
    title_panel,
)
from annobench.statistics.runs import PAPER_METRICS

HEADINGS = {"intra": "within datasets", "inter": "between datasets"}
STATUS_MARKS = {
    "failed": "fail",
    "timeout": "time",
    "out_of_memory": "mem",
    "not_applicable": "n/a",
}
SIGNIFICANT = 0.05
HEATMAP_CAPTION = (
    "Each cell is a method's mean score on a dataset; yellow is better. Grey means that no run "
    "finished (fail: it stopped; time, mem: it passed a limit; n/a: it can't take the task), and "
    "† that only some did."
)
_MARKS_CAPTION = (
    "*n (m): higher than n other methods by the paired Wilcoxon test over datasets (failed runs as "
    "zero), P < 0.05 uncorrected as in the paper, and than m after Holm's correction."
)
_NO_MARKS_CAPTION = (
    "No method is marked as higher than another: no paired Wilcoxon test over datasets reached "
    "P < 0.05, which takes at least six datasets."
)
_COLUMN_WIDTH, _BOX_WIDTH = 0.25, 0.85  # inches


def huang_1(results: Results) -> Iterator[Drawing]:
    parts = {heading: paper_runs(results, name) for name, heading in HEADINGS.items()}
    title = "Accuracy within and between datasets (Huang et al., Figure 1)"
    yield from comparison(results, "huang-1", title, parts, paper_panel(results.scores))


def all_methods(results: Results) -> Iterator[Drawing]:
    parts = {heading: all_runs(results, name) for name, heading in HEADINGS.items()}
    if any(len(parts[HEADINGS[name]]) > len(paper_runs(results, name)) for name in HEADINGS):
        title = "Every method, within and between datasets"
        yield from comparison(results, "all-methods", title, parts, "all")


def comparison(
    results: Results, name: str, title: str, parts: Mapping[str, pd.DataFrame], panel: str
) -> Iterator[Drawing]:
    """A column of panels for each part; `panel` names the methods that were tested together."""
    parts = {heading: runs for heading, runs in parts.items() if len(runs)}
    if not parts:
        return
    maps = [max(runs["dataset"].nunique(), 4) * _COLUMN_WIDTH for runs in parts.values()]
    everything = pd.concat(parts.values())
    width = sum(maps) + len(parts) * (_BOX_WIDTH + 0.4 + text_width(everything["method"].unique()))
    rows = max(max(runs["method"].nunique() for runs in parts.values()), 3)
    height = (rows * ROW_HEIGHT + 0.4) * len(PAPER_METRICS) + 0.5
    height += text_width(everything["dataset"].unique()) * 0.7
    figure = new_figure(height, max(width, PAGE_WIDTH * len(parts) / 2))
    ratios = [share for map_width in maps for share in (map_width, _BOX_WIDTH)]
    grid = figure.subplots(len(PAPER_METRICS), len(ratios), width_ratios=ratios)
    names, style, is_marked = letters(), looks(results.study["methods"]), False
    for place, (heading, runs) in enumerate(parts.items()):
        for metric, row in zip(PAPER_METRICS, grid, strict=True):
            left, right = row[2 * place : 2 * place + 2]
            means = score_map(left, runs, metric)
            title_panel(left, next(names), f"{METRIC_NAMES[metric]}, {heading}")
            if metric != PAPER_METRICS[-1]:
                left.set_xticks([])
            _boxes(right, means, style)
            tests = _tests(results, panel, runs["experiment"].iloc[0], metric)
            is_marked |= _mark_wins(right, list(means.index), tests)
    scale = ScalarMappable(SCORE_SCALE, score_colours())
    bar = figure.colorbar(scale, ax=grid, location="bottom", shrink=0.4, aspect=30, pad=0.01)
    bar.set_label("Score (grey: no run finished)")
    caption = (
        f"{HEATMAP_CAPTION} Methods are sorted by their mean, a failed run counting as zero. Boxes "
        "span the quartiles of the cells beside them, and whiskers their range."
    )
    if everything["experiment"].isin(HEADINGS).all():
        caption += f" {_MARKS_CAPTION if is_marked else _NO_MARKS_CAPTION}"
    yield Drawing(name, title, caption, basis(*parts.values()), figure)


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


def _boxes(axes: Axes, means: pd.DataFrame, style: Looks) -> None:
    for position, (method, values) in enumerate(means.iterrows()):
        box(axes, values, position, style[method].colour, across=True)
    lowest = min(0, means.fillna(0).min(axis=None))
    axes.set(xlim=(lowest - 0.05, 1.05), ylim=(len(means) - 0.5, -0.5), yticks=[])
    axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color="#e5e5e5", lw=0.5)
    axes.set_axisbelow(True)


def _tests(results: Results, panel: str, experiment: str, metric: str) -> pd.DataFrame:
    tests = results.rows("wilcoxon", experiment)
    return tests if tests.empty else tests[(tests["panel"] == panel) & (tests["metric"] == metric)]


def _mark_wins(axes: Axes, order: list[str], tests: pd.DataFrame) -> bool:
    if tests.empty:
        return False
    wins = tests[tests["higher"] & (tests["p_value"] < SIGNIFICANT) & tests["method"].isin(order)]
    for method, beaten in wins.groupby("method"):
        mark = f"*{len(beaten)} ({(beaten['p_holm'] < SIGNIFICANT).sum()})"
        place = axes.get_yaxis_transform()
        axes.text(1.02, order.index(method), mark, transform=place, va="center", size=5.5)
    return len(wins) > 0
