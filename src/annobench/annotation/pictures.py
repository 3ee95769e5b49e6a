"""The pictures of labelled cells: maps, and each sample's composition."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from annobench.annotation.colours import NO_TYPE_GREY, colour_of
from annobench.annotation.summary import NO_TYPE
from annobench.support.figure_style import new_figure, short_names

MOST_TYPES = 40
MOST_GROUPS = 8  # of novel cells, named on the map
MOST_KEYS = 14  # in the legend of a small map
OTHERS = "(other types)"
STATUS_COLOURS = {
    "sure": "#0072b2",
    "doubtful": "#e69f00",
    "altered": "#009e73",
    "novel": "#cc3311",
    "doublet": "#332288",
}
MAP_INCHES = 6.4, 5.2
NAME_POINTS = 6.5
_TAB = [to_hex(colormaps["tab20"](place)) for place in (*range(0, 20, 2), *range(1, 20, 2))]


def type_colours(types: Iterable[str]) -> dict[str, str]:
    """`types` come with the commonest first."""
    named = [name for name in types if name != NO_TYPE][:MOST_TYPES]
    return {name: colour_of(name) for name in named} | {OTHERS: "#555555", NO_TYPE: NO_TYPE_GREY}


def type_map(places: np.ndarray, obs: pd.DataFrame, colours: dict[str, str]) -> Figure:
    labels = obs["label"].astype(object).fillna(NO_TYPE)
    labels = labels.where(labels.isin(colours), OTHERS)
    figure = Figure(figsize=MAP_INCHES)
    axes = figure.add_axes((0, 0, 1, 1))
    _dots(axes, places, labels.map(colours))
    axes.margins(0.08)
    types = [name for name in colours if name not in (OTHERS, NO_TYPE) and (labels == name).any()]
    names = [
        (text, colours[name], places[labels == name])
        for name, text in zip(types, short_names(types), strict=True)
    ]
    if "novel_group" in obs:
        groups = obs.groupby(["file", "novel_group"], observed=True).indices.items()
        largest = sorted(groups, key=lambda one: -len(one[1]))[:MOST_GROUPS]
        names += [(group, "#777777", places[rows]) for (_, group), rows in largest]
    _name_groups(axes, names)
    return figure


def _name_groups(axes: Axes, groups: list[tuple[str, str, np.ndarray]]) -> None:
    """Each name goes to the free place nearest to its cells, with a line to them if that is far."""
    axes.autoscale_view()
    size = 72 * np.array(MAP_INCHES)  # all lengths here are in points
    grid = np.stack(np.meshgrid(*(np.arange(0, side, 4.0) for side in size)), -1).reshape(-1, 2)
    taken: list[tuple[np.ndarray, np.ndarray]] = []
    for name, colour, cells in groups:
        heart = _densest(cells)
        target = axes.transLimits.transform(heart) * size
        half = np.array([0.31 * NAME_POINTS * len(name) + 4, 0.75 * NAME_POINTS])
        is_free = ((grid >= half) & (grid <= size - half)).all(axis=1)
        for centre, other in taken:
            is_free &= (np.abs(grid - centre) >= half + other).any(axis=1)
        distances = np.where(is_free, np.linalg.norm(grid - target, axis=1), np.inf)
        place = grid[distances.argmin()]
        taken.append((place, half))
        is_apart = (np.abs(place - target) > half).any()
        axes.annotate(
            name,
            tuple(heart),
            tuple(place / size),
            textcoords="axes fraction",
            ha="center",
            va="center",
            fontsize=NAME_POINTS,
            bbox={"boxstyle": "round,pad=0.15", "fc": "#ffffffd0", "ec": colour, "lw": 0.9},
            arrowprops={"arrowstyle": "-", "lw": 0.5, "color": "#333333"} if is_apart else None,
            path_effects=[withStroke(linewidth=1, foreground="white")],
        )


def _densest(cells: np.ndarray) -> np.ndarray:
    """A cell amid the others. The mean of a type in two islands would lie in neither."""
    some = cells[:: max(1, len(cells) // 300)]
    distances = np.sort(np.linalg.norm(some[:, None] - some, axis=2), axis=1)
    return some[distances[:, : max(1, len(some) // 3)].mean(axis=1).argmin()]


def small_maps(places: np.ndarray, obs: pd.DataFrame) -> list[Figure]:
    """One figure each, so that a narrow page can stack them."""
    shown = [name for name in ("status", "confidence") if name in obs]
    shown += [name for name in ("condition", "sample") if name in obs and obs[name].nunique() > 1]
    figures = []
    for name in shown:
        figure = new_figure(2.6, 3.5)
        axes = figure.add_subplot()
        axes.set_title(name.capitalize(), fontweight="bold")
        if name == "confidence":
            figure.colorbar(_dots(axes, places, obs[name], 0.4), shrink=0.6, aspect=15)
        else:
            values = obs[name].astype(object)
            colours = dict(zip(sorted(values.dropna().unique()), cycle(_TAB)))
            colours = STATUS_COLOURS if name == "status" else colours
            _dots(axes, places, values.map(colours).fillna(NO_TYPE_GREY), 0.4)
            present = {key: one for key, one in colours.items() if (values == key).any()}
            if 0 < len(present) <= MOST_KEYS:
                _legend(axes, present, loc="center left", bbox_to_anchor=(1, 0.5))
        figures.append(figure)
    return figures


def _dots(axes: Axes, places: np.ndarray, colours: pd.Series, scale: float = 1) -> PathCollection:
    axes.axis("off")
    area = scale * float(np.clip(24_000 / len(places), 6, 24))
    return axes.scatter(places[:, 0], places[:, 1], s=area, c=colours.tolist(), lw=0)


def _legend(owner: Axes | Figure, colours: dict[str, str], **where: Any) -> None:
    keys = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours.values()]
    owner.legend(keys, short_names(colours), handletextpad=0, labelspacing=0.3, **where)


def composition_bars(counts: pd.DataFrame, colours: dict[str, str]) -> Figure:
    """`counts` is types x samples. The bars' parts are in the legend's order."""
    counts = counts.groupby(counts.index.where(counts.index.isin(colours), OTHERS)).sum()
    percents = 100 * (counts / counts.sum()).reindex(
        [one for one in colours if one in counts.index]
    )
    legend_columns = 4
    height = 0.6 + 0.22 * counts.shape[1] + 0.125 * -(-len(counts) // legend_columns)
    figure = new_figure(height)
    axes, rows = figure.add_subplot(), np.arange(counts.shape[1])
    starts = percents.cumsum() - percents
    for name, widths in percents.iterrows():
        colour = colours[str(name)]
        axes.barh(rows, widths, 0.75, starts.loc[name], color=colour, edgecolor="white", lw=0.4)
    axes.set_yticks(rows, short_names(counts.columns))
    axes.set(xlim=(0, 100), ylim=(len(rows) - 0.4, -0.6), xlabel="Cells (%)")
    shown = {name: colours[name] for name in percents.index}
    _legend(figure, shown, loc="outside lower center", ncols=legend_columns, columnspacing=0.8)
    return figure
