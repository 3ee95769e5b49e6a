"""Ranks: Huang's Figure 6, the same for every method, and how the repairs move them."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from annobench.evaluate.ranks import COSTS, PAPER_CRITERIA, rank_methods, timed_runs
from annobench.papers.huang2021.panels import paper_panel
from annobench.report.figure import Drawing, Results
from annobench.report.plots import ROW_HEIGHT, Looks, heatmap
from annobench.report.selection import basis, implementations, paper_runs, shortfalls, span
from annobench.report.sheet import letters
from annobench.report.style import (
    PAGE_WIDTH,
    looks,
    new_figure,
    short_names,
    text_width,
    title_panel,
)
from annobench.statistics.runs import attempted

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
    "donors": "Donors held out",
    "aligned": "After alignment",
    "scaling": "Number of cells",
    "reference_size": "Smaller reference",
    "label_noise": "Wrong labels",
    "rare": "A type made rare",
    "inter_apart": "Simulation 1, apart",
    "de_scale_apart": "DE scale, apart",
    "class_number_apart": "Number of types, apart",
    "rare_types_apart": "Rare types, apart",
}
REPAIRS = {
    "intra": "donors",
    **{name: f"{name}_apart" for name in ("inter", "de_scale", "class_number", "rare_types")},
}
RANKS_CAPTION = (
    "Rank 1, in yellow, is the best in its row, and equal values share a rank. Most rows rank the "
    "mean of accuracy, ARI and V-measure; rare types rank accuracy on the rarest types, and "
    "unknown types the share given no type. A failed run scores zero (†: some runs failed), and "
    "for time and memory fewer failures come first. Grey: every run failed. A dash: the method "
    "was not in that experiment, so rows can rank different numbers of methods. Columns are "
    "sorted by the mean rank within and between datasets. A rank hides how small a gap is, so "
    "read the scores too."
)


def huang_6(results: Results) -> Iterator[Drawing]:
    ranks = results.table("ranks")
    if ranks.empty:
        return
    ranks = ranks[ranks["criterion"].isin(PAPER_CRITERIA)]
    own = ranks[ranks["panel"] == paper_panel(results.scores)]
    shown = own if len(own) else ranks[ranks["panel"] == "all"]
    title = "Ranks on each criterion (Huang et al., Figure 6)"
    yield from _rank_map(results, "huang-6", title, shown, PAPER_CRITERIA)


def all_ranks(results: Results) -> Iterator[Drawing]:
    if len(ranks := results.table("ranks")):
        ranks = ranks[ranks["panel"] == "all"]
        criteria = list(ranks["criterion"].unique())
        yield from _rank_map(results, "ranks", "Ranks of every method", ranks, criteria)


def rank_order(ranks: pd.DataFrame) -> list[str]:
    main = ranks["rank"].where(ranks["criterion"].isin(["intra", "inter"]))
    means = ranks.assign(main=main).groupby("method", sort=False)[["main", "rank"]].mean()
    return list(means.sort_values(["main", "rank"]).index)


def _rank_map(
    results: Results, name: str, title: str, ranks: pd.DataFrame, criteria: list[str]
) -> Iterator[Drawing]:
    if ranks.empty:
        return
    methods, has_failed = rank_order(ranks), ranks["failed"] == ranks["runs"]
    marked = ranks["rank"].astype(str) + (ranks["failed"] > 0).map({True: "†", False: ""})
    rivals = ranks.groupby("criterion")["method"].transform("size") - 1
    standing = 1 - (ranks["rank"] - 1) / rivals.clip(lower=1)
    cells = ranks.assign(standing=standing.mask(has_failed), text=marked)
    values, texts = (
        cells.pivot(index="criterion", columns="method", values=column)
        .reindex(index=criteria, columns=methods)
        .rename(index=CRITERIA)
        for column in ("standing", "text")
    )
    width = max(2.4 + 0.22 * len(methods), min(2.4 + 0.4 * len(methods), PAGE_WIDTH))
    figure = new_figure(0.22 * max(len(criteria), 3) + 0.3 + text_width(methods), width)
    mesh = heatmap(figure.subplots(), values, texts.fillna("–"), texts.isna(), size=7)
    bar = figure.colorbar(mesh, aspect=2 * max(len(criteria), 4), pad=0.02)
    bar.set_ticks([0, 1], labels=["Last", "First"])
    yield Drawing(name, title, RANKS_CAPTION, _ranks_basis(results, ranks), figure)


def _ranks_basis(results: Results, ranks: pd.DataFrame) -> str:
    runs = attempted(results.scores)
    runs = runs[runs["method"].isin(ranks["method"])]
    names = set(ranks["criterion"])
    if names & COSTS.keys():
        names |= set(timed_runs(runs)["experiment"])
    runs = runs[runs["experiment"].isin(names)]
    by_experiment = runs.groupby("experiment", sort=False)
    reduced = [name for name, own in by_experiment if shortfalls(name, own)]
    cells = runs["simulated_cells"].fillna(runs["query_cells"])
    text = (
        f"{implementations(runs)} Queries of {span(cells)} cells; each "
        "experiment's own figure gives its genes and repeats."
    )
    return text + (f" Reduced from the paper's size: {', '.join(reduced)}." if reduced else "")


def repairs(results: Results) -> Iterator[Drawing]:
    pairs = {name: _both_designs(results, name) for name in REPAIRS}
    pairs = {name: runs for name, runs in pairs.items() if len(runs)}
    if not pairs:
        return
    everything = pd.concat(pairs.values())
    methods = [name for name in results.study["methods"] if name in set(everything["method"])]
    figure = new_figure(len(methods) * ROW_HEIGHT * 1.3 + 0.8, min(2 + 2 * len(pairs), PAGE_WIDTH))
    grid = figure.subplots(1, len(pairs), sharey=True, squeeze=False)[0]
    for axes, letter, (name, runs) in zip(grid, letters(), pairs.items(), strict=False):
        ranks = rank_methods(runs, results.table("types")).query("panel == 'all'")
        moves = ranks.pivot(index="method", columns="criterion", values="rank")
        _moves(axes, moves[[name, REPAIRS[name]]], methods, looks(results.study["methods"]))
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
    repaired = everything[everything["experiment"].isin(REPAIRS.values())]
    title = "How the ranks move when the design is repaired"
    yield Drawing("repairs", title, caption, basis(repaired), figure)


def _both_designs(results: Results, experiment: str) -> pd.DataFrame:
    """The runs of a design and of its repair, on the datasets and methods that both have."""
    designs = [paper_runs(results, name) for name in (experiment, REPAIRS[experiment])]
    designs = [runs[runs["variant"].isna()] for runs in designs]
    keys = [
        pd.MultiIndex.from_arrays([runs["dataset"].str.removesuffix("-apart"), runs["method"]])
        for runs in designs
    ]
    return pd.concat([designs[0][keys[0].isin(keys[1])], designs[1][keys[1].isin(keys[0])]])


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
