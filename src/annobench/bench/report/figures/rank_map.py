"""Each method's rank on each criterion."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from annobench.bench.report.drawing import Drawing
from annobench.bench.report.plots import heatmap
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import implementations
from annobench.support.figure_style import PAGE_WIDTH, new_figure, text_width

RANKS_CAPTION = (
    "Rank 1, in yellow, is the best in its row, and equal values share a rank. A failed run scores "
    "zero (†: some runs failed; grey: all did). A dash: the method was not in that experiment. "
    "Ranks show order only; see the scores for the size of each gap."
)


def all_ranks(results: Results) -> Iterator[Drawing]:
    ranks = results.table("ranks").query("panel == 'all'")
    # A method that is in few experiments would fill the picture with dashes; ranks.csv has it.
    taken = ranks.groupby("method")["criterion"].transform("size")
    ranks = ranks[(taken >= taken.max() / 2) | ranks["method"].isin(results.own_methods)]
    entered = ranks.groupby("criterion")["method"].transform("size")
    has_own = ranks["method"].isin(results.own_methods).groupby(ranks["criterion"]).transform("any")
    ranks = ranks[(entered >= ranks["method"].nunique() / 2) | has_own]
    if ranks["criterion"].nunique() > 1:
        order = list(ranks.groupby("method", sort=False)["rank"].mean().sort_values().index)
        figure = rank_map(ranks, {name: name for name in ranks["criterion"]}, order)
        basis = implementations(results.scores[results.scores["method"].isin(order)])
        caption = (
            f"{RANKS_CAPTION} No test is applied here. Most rows are ranked by the mean of "
            "accuracy, ARI and V-measure, over all their datasets and simulations."
        )
        yield Drawing("ranks", "Ranks in each experiment", caption, basis, figure)


def rank_map(ranks: pd.DataFrame, criteria: Mapping[str, str], methods: list[str]) -> Figure:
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
