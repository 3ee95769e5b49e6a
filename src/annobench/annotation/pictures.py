"""The pictures of labelled cells: maps, composition, and markers beside the reference's."""

import random
from collections.abc import Iterable
from itertools import cycle

import igraph
import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from annobench.annotation.novel_groups import mean_logs, readable_names
from annobench.annotation.summary import NO_TYPE
from annobench.methods.adaptive.features import log_moments, logs, shapes, shares
from annobench.methods.adaptive.genes import query_genes
from annobench.methods.adaptive.neighbours import NEIGHBOURS, Neighbourhoods
from annobench.methods.contract import Markers
from annobench.support.figure_style import label_columns, new_figure, short, short_names, text_width

MOST_TYPES = 30
MOST_GROUPS = 8
MOST_DOT_GENES = 60
OTHERS = "(other types)"
STATUS_COLOURS = {"sure": "#0072b2", "doubtful": "#e69f00", "novel": "#cc3311"}
_PALETTE = [
    to_hex(colour)
    for name, shade in (("tab20", 0), ("tab20", 1), ("tab20b", 0), ("tab20b", 1))
    for colour in colormaps[name].colors[shade::2]  # type: ignore[attr-defined]
    if np.ptp(colour) > 0.05  # grey is for cells without a type
]


def type_colours(types: Iterable[str]) -> dict[str, str]:
    """`types` come with the commonest first."""
    named = [name for name in types if name != NO_TYPE][:MOST_TYPES]
    return dict(zip(named, _PALETTE, strict=False)) | {OTHERS: "#555555", NO_TYPE: "#c4c4c4"}


def umap(cells: AnnData) -> np.ndarray:
    """By igraph, which needs none of the half minute that umap-learn takes to compile."""
    if cells.n_obs < 4:
        return np.column_stack([np.arange(cells.n_obs), np.zeros(cells.n_obs)])
    values = shares(cells.X, 10_000)
    genes = query_genes(values, np.zeros((1, cells.n_vars)))
    points = Neighbourhoods(shapes(logs(cells.X[:, genes].toarray()))).points
    distances = 1 - points @ points.T
    np.fill_diagonal(distances, np.inf)
    number = min(NEIGHBOURS, cells.n_obs - 1)
    nearest = np.argpartition(distances, number - 1, axis=1)[:, :number]
    edges = np.column_stack([np.repeat(np.arange(cells.n_obs), number), nearest.ravel()])
    lengths = np.maximum(distances[edges[:, 0], edges[:, 1]], 0).tolist()
    igraph.set_random_number_generator(random.Random(0))
    try:
        graph = igraph.Graph(cells.n_obs, edges, directed=True)
        start = (8 * points[:, -2:]).tolist()
        return np.array(graph.layout_umap(lengths, seed=start, min_dist=0.3, epochs=150).coords)
    finally:
        igraph.set_random_number_generator(random)


def maps(cells: AnnData, colours: dict[str, str]) -> list[Figure]:
    places, obs = umap(cells), cells.obs
    labels = obs["label"].astype(object).fillna(NO_TYPE)
    types = new_figure(3.8, 6)
    axes = types.add_subplot()
    _by_category(axes, places, labels.where(labels.isin(colours), OTHERS), colours, "Type")
    if "novel_group" in obs:
        groups = obs.groupby(["sample", "novel_group"], observed=True).indices.items()
        for (_, group), rows in sorted(groups, key=lambda one: -len(one[1]))[:MOST_GROUPS]:
            if len(rows) >= 0.01 * len(obs):  # a smaller one's name would cover its neighbours'
                middle = tuple(np.median(places[rows], axis=0))
                axes.annotate(group, middle, ha="center", weight="bold")
    shown = [name for name in ("confidence", "status") if name in obs]
    shown += ["sample"] * (obs["sample"].nunique() > 1)
    if not shown:
        return [types]
    rest = new_figure(2.7 * (1 + (len(shown) > 2)))
    for place, name in enumerate(shown, 1):
        axes = rest.add_subplot(1 + (len(shown) > 2), 2, place)
        if name == "confidence":
            dots = axes.scatter(
                places[:, 0], places[:, 1], s=_dot(places) / 2, c=obs[name], lw=0, cmap="viridis"
            )
            rest.colorbar(dots, shrink=0.6, aspect=15)
            _as_map(axes, "Confidence")
        else:
            samples = dict(zip(obs["sample"].unique(), cycle(_PALETTE)))
            palette = STATUS_COLOURS if name == "status" else samples
            _by_category(axes, places, obs[name].astype(object), palette, name.capitalize(), 0.5)
    return [types, rest]


def _dot(places: np.ndarray) -> float:
    return float(np.clip(12_000 / len(places), 4, 20))


def _as_map(axes: Axes, title: str) -> None:
    axes.set_title(title, fontweight="bold")
    axes.axis("off")


def _by_category(
    axes: Axes, places: np.ndarray, values: pd.Series, colours: dict, title: str, scale: float = 1
) -> None:
    axes.scatter(
        places[:, 0],
        places[:, 1],
        s=scale * _dot(places),
        c=values.map(colours).fillna("#c4c4c4"),
        lw=0,
    )
    _legend(axes, {name: one for name, one in colours.items() if (values == name).any()})
    _as_map(axes, title)


def _legend(axes: Axes, colours: dict[str, str], rows: int = 32) -> None:
    names = list(colours)[: MOST_TYPES + 2]
    keys = [Line2D([], [], color=colours[name], marker="o", linestyle="") for name in names]
    options = {"handletextpad": 0, "labelspacing": 0.3, "ncols": 1 + (len(names) - 1) // rows}
    axes.legend(keys, short_names(names), loc="center left", bbox_to_anchor=(1, 0.5), **options)


def composition(counts: pd.DataFrame, colours: dict[str, str]) -> Figure:
    """`counts` is types x samples."""
    counts = counts.groupby(counts.index.where(counts.index.isin(colours), OTHERS)).sum()
    percents = 100 * (counts / counts.sum()).reindex(
        [name for name in colours if name in counts.index]
    )
    figure = new_figure(max(0.7 + 0.25 * counts.shape[1], 0.3 + 0.12 * min(len(counts), 16)))
    axes, rows = figure.add_subplot(), np.arange(counts.shape[1])
    starts = percents.cumsum() - percents
    for name, widths in percents.iterrows():
        axes.barh(rows, widths, 0.7, starts.loc[name], color=colours[str(name)])
    axes.set_yticks(rows, short_names(counts.columns))
    axes.set(xlim=(0, 100), ylim=(len(rows) - 0.4, -0.6), xlabel="Cells (%)")
    _legend(axes, {name: colours[name] for name in percents.index}, rows=16)
    return figure


def marker_dots(
    cells: AnnData, reference: AnnData | None, markers: Markers | None, ranked: Iterable[str]
) -> list[Figure]:
    """The genes are chosen without the query, so that agreement is evidence."""
    types = [name for name in ranked if (cells.obs["label"] == name).any()][:MOST_TYPES]
    if reference is not None:
        types = [name for name in types if (reference.obs["cell_type"] == name).any()]
    each = int(np.clip(MOST_DOT_GENES // max(1, len(types)), 2, 4))
    sides = {"Your cells": (cells, cells.obs["label"])}
    if reference is not None:
        sides = {"Reference": (reference, reference.obs["cell_type"]), **sides}
        reference = reference[:, reference.var_names.isin(cells.var_names)]
        codes, names = pd.factorize(reference.obs["cell_type"])
        means = log_moments(shares(reference.X, 10_000), codes)[0]
        second = np.sort(means, axis=0)[-min(2, len(means))]
        leads = pd.DataFrame(means - (second + means.mean(axis=0)) / 2, names, reference.var_names)
        markers = {name: leads.loc[name].nlargest(each).index for name in types}
    listed = (
        [one for one in (markers or {}).get(name, []) if one in cells.var_names] for name in types
    )
    genes = list(dict.fromkeys(gene for own in listed for gene in own[:each]))
    if not genes:
        return []
    is_beside = len(genes) <= 24
    rows, columns = (1, len(sides)) if is_beside else (len(sides), 1)
    figure = new_figure(rows * (0.9 + 0.15 * len(types)))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    largest = min(45, (72 * (6.5 - text_width(types)) / columns / len(genes)) ** 2 * 0.8)
    for axes, (title, (side, labels)) in zip(panels, sides.items(), strict=True):
        levels = np.array([mean_logs(side, labels == name)[genes] for name in types])
        found = np.array([(side[labels == name, genes].X > 0).mean(axis=0).A1 for name in types])
        down, across = np.indices(levels.shape)
        relative = levels / np.maximum(levels.max(axis=0), 1e-9)
        # Flat, or one row of three or four genes would be taken for a colour.
        dots = map(np.ravel, (across, down, largest * found, relative))
        axes.scatter(*dots, cmap="Blues", vmin=-0.15, vmax=1, lw=0)
        label_columns(axes, readable_names(cells.var)[genes])
        axes.set_yticks(range(len(types)), [short(name) for name in types])
        axes.set(xlim=(-0.7, len(genes) - 0.3), ylim=(len(types) - 0.3, -0.7))
        axes.set_title(title, fontweight="bold")
    return [figure]
