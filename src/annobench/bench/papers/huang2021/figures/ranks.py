"""Each method's rank on each criterion: Figure 6."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from annobench.bench.papers.beside_published import PUBLISHED_COLOUR
from annobench.bench.papers.huang2021.figures.published import published_place
from annobench.bench.papers.huang2021.figures.selection import shortfalls
from annobench.bench.papers.huang2021.panels import PORTS, paper_methods, paper_panel
from annobench.bench.papers.huang2021.ranks import rank_methods
from annobench.bench.report.drawing import Drawing
from annobench.bench.report.plots import heatmap
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import cell_counts, implementations, span
from annobench.bench.statistics.rank_table import COSTS, timed_runs
from annobench.bench.statistics.runs import attempted
from annobench.support.figure_style import (
    PAGE_WIDTH,
    new_figure,
    text_width,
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
_KEY = "†: some runs failed.   Grey: all failed.   –: not run.   In red: the place in the paper."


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
    whose = " (ports, not the tools)" if {*methods} & {*PORTS} else ""
    criteria = {
        name: words + (whose if name in COSTS else "")
        for name, words in CRITERIA.items()
        if name in {*ranks["criterion"]}
    }
    figure = _rank_map(ranks, criteria, methods)
    _mark_published(figure.axes[0], [*criteria], methods)
    caption = (
        "The paper's own criteria: most rows rank the mean of accuracy, ARI and V-measure; rare "
        "types rank accuracy on the rarest types, and unknown types the share given no type, "
        "however many known cells are refused too. Columns are sorted by the mean rank within and "
        "between datasets. Rank 1, in yellow, is the best in its row. Equal values share a rank, "
        "as do costs within a machine's noise, and a failed run scores zero. Ranks show order "
        "only: Figures 1 to 5 give the size of each gap."
    )
    title = "Ranks on each criterion (Huang et al., Figure 6)"
    yield Drawing("huang-6", title, caption, _ranks_basis(results, ranks), figure)


def _rank_map(ranks: pd.DataFrame, criteria: Mapping[str, str], methods: list[str]) -> Figure:
    """`criteria` gives the rows, and the words for each."""
    marked = ranks["rank"].astype(str) + (ranks["failed"] > 0).map({True: "†", False: ""})
    by_criterion = ranks.groupby("criterion")["rank"]
    rivals = np.maximum(by_criterion.transform("size"), by_criterion.transform("max")) - 1
    standing = 1 - (ranks["rank"] - 1) / rivals.clip(lower=1)
    cells = ranks.assign(standing=standing.mask(ranks["failed"] == ranks["runs"]), text=marked)
    values, texts = (
        cells.pivot(index="criterion", columns="method", values=column)
        .reindex(index=[*criteria], columns=methods)
        .rename(index=criteria)
        for column in ("standing", "text")
    )
    width = max(2.4 + 0.22 * len(methods), min(2.4 + 0.4 * len(methods), PAGE_WIDTH))
    figure = new_figure(0.22 * max(len(criteria), 3) + 0.3 + text_width(methods), width)
    mesh = heatmap(figure.subplots(), values, texts.fillna("–"), texts.isna(), size=7)
    bar = figure.colorbar(mesh, aspect=2 * max(len(criteria), 4), pad=0.02)
    bar.set_ticks([0, 1], labels=["Last", "First"])
    return figure


def _mark_published(axes: Axes, criteria: list[str], methods: list[str]) -> None:
    look: dict[str, Any] = {"color": PUBLISHED_COLOUR, "size": 5, "ha": "center", "va": "center"}
    look["bbox"] = {"boxstyle": "round,pad=0.15", "fc": "white", "lw": 0}
    for (row, criterion), (column, method) in product(enumerate(criteria), enumerate(methods)):
        if place := published_place(criterion, method):
            axes.text(column + 0.34, row, place, **look)
    axes.set_title(_KEY, loc="right", size=6)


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
