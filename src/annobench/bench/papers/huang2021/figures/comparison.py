"""Scores within and between datasets: Figure 1."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from annobench.bench.papers.beside_published import PUBLISHED_COLOUR
from annobench.bench.papers.huang2021.figures.published import published_place
from annobench.bench.papers.huang2021.figures.selection import paper_runs
from annobench.bench.papers.huang2021.panels import paper_panel
from annobench.bench.report.drawing import Drawing, letters
from annobench.bench.report.figures.by_dataset import HEATMAP_CAPTION, score_map
from annobench.bench.report.plots import (
    ROW_HEIGHT,
    SCORE_SCALE,
    Looks,
    boxes,
    score_colours,
)
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import basis
from annobench.bench.statistics.runs import PAPER_METRICS
from annobench.support.figure_style import (
    METRIC_NAMES,
    PAGE_WIDTH,
    new_figure,
    text_width,
    title_panel,
)

HEADINGS = {"intra": "within datasets", "inter": "between datasets"}
SIGNIFICANT = 0.05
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
    names, style, is_marked = letters(), results.looks, False
    for place, (heading, runs) in enumerate(parts.items()):
        for metric, row in zip(PAPER_METRICS, grid, strict=True):
            left, right = row[2 * place : 2 * place + 2]
            means = score_map(left, runs, metric)
            title_panel(left, next(names), f"{METRIC_NAMES[metric]}, {heading}")
            if metric != PAPER_METRICS[-1]:
                left.set_xticks([])
            _boxes(right, means, style)
            places = [published_place(runs["experiment"].iloc[0], name) for name in means.index]
            right.set_yticks(range(len(places)), places, color=PUBLISHED_COLOUR, size=6)
            right.tick_params(axis="y", length=0)
            if metric == PAPER_METRICS[-1]:
                right.set_xlabel("Red: the place\nin the paper", color=PUBLISHED_COLOUR, size=6)
            tests = _tests(results, runs["experiment"].iloc[0], metric)
            is_marked |= _mark_wins(right, list(means.index), tests)
    scale = ScalarMappable(SCORE_SCALE, score_colours())
    bar = figure.colorbar(scale, ax=grid, location="bottom", shrink=0.4, aspect=30, pad=0.01)
    bar.set_label("Score (grey: no run finished)")
    caption = (
        f"{HEATMAP_CAPTION} Methods are sorted by their mean, a failed run counting as zero. Boxes "
        "span the quartiles of the cells beside them, and whiskers their range. A red number is "
        "the method's place in the paper."
    )
    caption += f" {_MARKS_CAPTION if is_marked else _NO_MARKS_CAPTION}"
    title = "Accuracy within and between datasets (Huang et al., Figure 1)"
    yield Drawing("huang-1", title, caption, basis(results, everything), figure, everything)


def _boxes(axes: Axes, means: pd.DataFrame, style: Looks) -> None:
    colours = [style[method].colour for method in means.index]
    boxes(axes, [values for _, values in means.iterrows()], colours, across=True)
    lowest = min(0, means.fillna(0).min(axis=None))
    axes.set(xlim=(lowest - 0.05, 1.05), ylim=(len(means) - 0.5, -0.5), yticks=[])
    axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color="#e5e5e5", lw=0.5)
    axes.set_axisbelow(True)


def _tests(results: Results, experiment: str, metric: str) -> pd.DataFrame:
    tests = results.rows("wilcoxon", experiment)
    return tests[(tests["panel"] == paper_panel(results.scores)) & (tests["metric"] == metric)]


def _mark_wins(axes: Axes, order: list[str], tests: pd.DataFrame) -> bool:
    if tests.empty:
        return False
    wins = tests[tests["higher"] & (tests["p_value"] < SIGNIFICANT) & tests["method"].isin(order)]
    for method, beaten in wins.groupby("method"):
        mark = f"*{len(beaten)} ({(beaten['p_holm'] < SIGNIFICANT).sum()})"
        place = axes.get_yaxis_transform()
        axes.text(1.02, order.index(method), mark, transform=place, va="center", size=5.5)
    return len(wins) > 0
