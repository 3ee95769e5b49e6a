"""The league's picture: each method's accuracy on each pair, and its mean."""

from pathlib import Path

import numpy as np
import pandas as pd
from league_pairs import HELD_OUT
from matplotlib import rc_context

from annobench.support.figure_style import RC, new_figure

LEAST_SHOWN = 0.3


def draw(rows: pd.DataFrame, path: Path) -> None:
    rows = rows.dropna(subset="accuracy")
    means = rows.groupby("method")["accuracy"].mean().sort_values()
    seconds = rows.groupby("method")["seconds"].median()[means.index]
    places = means.index.get_indexer(rows["method"])
    places = places + np.random.default_rng(0).uniform(-0.22, 0.22, len(rows))
    with rc_context(RC):
        figure = new_figure(0.8 + 0.16 * len(means))
        scores, costs = figure.subplots(1, 2, sharey=True, width_ratios=[4, 1])
        is_held = rows["tissue"].isin(HELD_OUT)
        for chosen, colour, name in (
            (~is_held, "#56b4e9", "a pair of blood, pancreas, stomach or cell lines"),
            (is_held, "#e69f00", "a pair of lung, brain or immune cells"),
        ):
            values = rows["accuracy"][chosen].clip(lower=LEAST_SHOWN)
            scores.scatter(values, places[chosen], 6, colour, lw=0, label=name, clip_on=False)
        scores.scatter(means, range(len(means)), 70, "black", marker="|", label="mean")
        scores.set_yticks(range(len(means)), [f"{name}  {one:.3f}" for name, one in means.items()])
        scores.set(
            xlim=(LEAST_SHOWN, 1), xlabel=f"Accuracy (less than {LEAST_SHOWN} is drawn there)"
        )
        costs.scatter(seconds, range(len(means)), 12, "#555555")
        costs.set(xscale="log", xlabel="Seconds (median)")
        costs.xaxis.set_major_formatter("{x:g}")
        costs.minorticks_off()
        for axes in (scores, costs):
            axes.grid(axis="y", color="#eeeeee")
            axes.set_axisbelow(True)
        figure.legend(loc="outside upper center", ncols=3, handletextpad=0)
        figure.savefig(path)
