"""Ranks: Figure 6, and how the repaired designs move them."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from annobench.bench.papers.beside_published import PUBLISHED_COLOUR
from annobench.bench.papers.huang2021.figures.published import published_place
from annobench.bench.papers.huang2021.figures.selection import reduction, shortfalls
from annobench.bench.papers.huang2021.panels import paper_methods, paper_panel
from annobench.bench.papers.huang2021.ranks import rank_methods
from annobench.bench.report.drawing import Drawing, letters
from annobench.bench.report.figures.rank_map import RANKS_CAPTION, rank_map
from annobench.bench.report.plots import ROW_HEIGHT, Looks
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import basis, cell_counts, implementations, span
from annobench.bench.statistics.rank_table import COSTS, timed_runs
from annobench.bench.statistics.runs import attempted
from annobench.support.figure_style import (
    PAGE_WIDTH,
    new_figure,
    short_names,
    title_panel,
)

CRITERIA = {
    "intra": "Within datasets",
    "inter": "Between datasets",
    "de_scale": "DE scale",
    "class_number": "Number of types",
    "genes": "Fewer genes",
    "reads": "Fewer reads",
    "rare_types": "Rare types",
    "unknown": "Unknown types",
    "time": "Time",
    "memory": "Memory",
}


def huang_6(results: Results) -> Iterator[Drawing]:
    ranks = results.table("ranks")
    panel, scores = paper_panel(results.scores), results.scores
    if results.own_methods and paper_methods(scores):  # they are ranked among the paper's
        shown = scores["method"].isin([*paper_methods(scores), *results.own_methods])
        ranks, panel = rank_methods(scores[shown], results.table("types")), "paper-criteria"
    ranks = ranks[ranks["criterion"].isin(CRITERIA)]
    own = ranks[ranks["panel"] == panel]
    ranks = own if len(own) else ranks[ranks["panel"] == "paper-criteria"]
    # A rank among a few of the methods would pass for one among them all.
    entered = ranks.groupby("criterion")["method"].transform("size")
    ranks = ranks[
        entered >= ranks.loc[ranks["method"].isin(paper_methods(scores)), "method"].nunique() / 2
    ]
    if ranks.empty:
        return
    main = ranks["rank"].where(ranks["criterion"].isin(["intra", "inter"]))
    means = ranks.assign(main=main).groupby("method", sort=False)[["main", "rank"]].mean()
    methods = list(means.sort_values(["main", "rank"]).index)
    figure = rank_map(ranks, CRITERIA, methods)
    _mark_published(figure.axes[0], methods)
    caption = (
        "The paper's own criteria: most rows rank the mean of accuracy, ARI and V-measure; rare "
        "types rank accuracy on the rarest types, and unknown types the share given no type, "
        "however many known cells are refused too. Columns are sorted by the mean rank within and "
        f"between datasets. {RANKS_CAPTION} A small red number is the place that the paper's text "
        "gives."
    )
    title = "Ranks on each criterion (Huang et al., Figure 6)"
    yield Drawing("huang-6", title, caption, _ranks_basis(results, ranks), figure)


def _mark_published(axes: Axes, methods: list[str]) -> None:
    look: dict[str, Any] = {"color": PUBLISHED_COLOUR, "size": 5, "ha": "center", "va": "center"}
    look["bbox"] = {"boxstyle": "round,pad=0.15", "fc": "white", "lw": 0}
    for (row, criterion), (column, method) in product(enumerate(CRITERIA), enumerate(methods)):
        if place := published_place(criterion, method):
            axes.text(column + 0.34, row, place, **look)
    axes.set_title("In red: the place in the paper", loc="right", color=PUBLISHED_COLOUR, size=6)


def _ranks_basis(results: Results, ranks: pd.DataFrame) -> str:
    runs = attempted(results.scores)
    runs = runs[runs["method"].isin(ranks["method"])]
    names = set(ranks["criterion"])
    if names & COSTS.keys():
        names |= set(timed_runs(runs)["experiment"])
    runs = runs[runs["experiment"].isin(names)]
    reduced = [name for name, own in runs.groupby("experiment", sort=False) if shortfalls(own)]
    text = (
        f"{implementations(runs)} Queries of {span(cell_counts(runs))} cells; each "
        "experiment's own figure gives its genes and repeats."
    )
    return text + (f" Reduced from the paper's size: {', '.join(reduced)}." if reduced else "")


def repairs(results: Results) -> Iterator[Drawing]:
    table = results.table("repair_ranks")
    if table.empty:
        return
    designs = table.groupby("design", sort=False)
    methods = [name for name in results.study["methods"] if name in set(table["method"])]
    width = min(2 + 2 * len(designs), PAGE_WIDTH)
    figure = new_figure(len(methods) * ROW_HEIGHT * 1.3 + 0.8, width)
    grid = figure.subplots(1, len(designs), sharey=True, squeeze=False)[0]
    for axes, letter, (name, moves) in zip(grid, letters(), designs, strict=False):
        _moves(axes, moves.set_index("method")[["rank", "rank_repaired"]], methods, results.looks)
        design = "Simulation 1" if name == "inter" else CRITERIA[name]
        repair = "donors held out" if name == "intra" else "query apart"
        title_panel(axes, letter, f"{design}:\n{repair}")
    grid[0].set_yticks(range(len(methods)), short_names(methods))
    grid[0].set_ylim(len(methods) - 0.5, -0.5)
    caption = (
        "Each line runs from a method's rank under the paper's design (hollow) to its rank under "
        "the repaired one (filled); a lone filled point did not move. The paper's folds put a "
        "donor on both sides, and its simulated queries hold the reference's own cells. Both "
        "ranks are taken on the datasets and methods that the two designs share. Where scores are "
        "nearly equal, a rank can move far on a few cells."
    )
    repaired = results.runs(*table["repair"].unique()).query("method in @methods")
    title = "How the ranks move when the design is repaired"
    yield Drawing("repairs", title, caption, basis(results, repaired, reduction), figure)


def _moves(axes: Axes, moves: pd.DataFrame, methods: list[str], style: Looks) -> None:
    for method, before, after in moves.itertuples():
        look, row = style[method], methods.index(method)
        axes.plot([before, after], [row, row], color=look.colour, label=method)
        axes.plot(before, row, marker=look.marker, mec=look.colour, mfc="white", mew=0.7, ms=5)
        axes.plot(after, row, marker=look.marker, color=look.colour, mew=0.7, ms=5)
    step = len(moves) // 6 + 1
    axes.set(xlabel="Rank", xlim=(0.3, len(moves) + 0.7), xticks=range(1, len(moves) + 1, step))
    axes.grid(axis="y", color="#eeeeee", lw=0.5)
    axes.tick_params(axis="y", length=0)
