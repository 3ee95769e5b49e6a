"""The figures with a line for each dataset: marker counts, thresholds and label resolutions."""

from collections.abc import Iterator
from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from annobench.bench.papers.beside_published import published_line
from annobench.bench.papers.maca2022.figures.common import (
    dataset_looks,
    dataset_names,
    drawing,
    legend_below,
)
from annobench.bench.report.drawing import Drawing, letters
from annobench.bench.report.plots import ROW_HEIGHT, score_axis
from annobench.bench.report.results import Results
from annobench.support.figure_style import PAGE_WIDTH, new_figure, short, title_panel

_PANEL_HEIGHT = 1.7  # inches
_ACROSS, _LEGEND_COLUMNS = 3, 3
_MARKER_TICKS = [0, 1, 3, 10, 30, 60, 100, 300]
_PUBLISHED_MARKERS = {"PanglaoDB": 60, "CellMarker": 9}
_SCORE_LINES = {"ari": ("ARI", "#0072b2", "o"), "nmi": ("NMI", "#e69f00", "s")}


def _legend_height(table: pd.DataFrame) -> float:
    return ROW_HEIGHT * (1 + ceil(table["dataset"].nunique() / _LEGEND_COLUMNS))


def _grid(panels: int, legend_height: float) -> Figure:
    across = min(panels, _ACROSS)
    down = ceil(panels / across)
    width = PAGE_WIDTH if across > 1 else PAGE_WIDTH * 0.6
    figure = new_figure(down * (_PANEL_HEIGHT + 0.3) + legend_height, width)
    for place in range(panels):
        figure.add_subplot(down, across, place + 1)
    return figure


def markers_expressed(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_markers_expressed")
    if table.empty:
        return
    sets, looks = table.groupby("markers", sort=False), dataset_looks(results)
    figure = _grid(len(sets), _legend_height(table))
    for axes, letter, (markers, rows) in zip(figure.axes, letters(), sets, strict=False):
        for dataset, own in rows.groupby("dataset", sort=False):
            look = looks[dataset]
            axes.ecdf(own["expressed"], color=look["color"], label=look["label"])
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set_xticks(_MARKER_TICKS, map(str, _MARKER_TICKS))
        axes.set_xlim(0, max(_MARKER_TICKS[-1], table["expressed"].max()))
        axes.minorticks_off()
        databases = results.table("maca_runs").groupby("markers")["database"].first()
        if most := _PUBLISHED_MARKERS.get(databases.get(markers)):
            published_line(axes, most, "most types to the left", upright=True)
        axes.grid(color="#eeeeee", lw=0.5)
        axes.set(xlabel="Markers expressed", ylabel="Share of types with no more")
        title_panel(axes, letter, f"{short(markers)}, {rows['type'].nunique()} types")
    legend_below(figure, _LEGEND_COLUMNS)
    caption = "A marker is expressed if any cell of the dataset has a count of it."
    title = "Markers expressed for each type (Xu et al., Figure S1)"
    yield drawing(results, table, figure, "markers-expressed", title, caption)


def _series(
    results: Results, table: pd.DataFrame, along: str, axis_name: str, third: dict[str, str]
) -> Figure:
    """A row of panels for each method and marker set."""
    cases, looks = table.groupby(["method", "markers"], sort=False), dataset_looks(results)
    measures = {"ari": "ARI", "nmi": "NMI"} | third
    figure = new_figure(len(cases) * _PANEL_HEIGHT + _legend_height(table))
    grid = figure.subplots(len(cases), len(measures), squeeze=False)
    for panels, letter, ((method, markers), rows) in zip(grid, letters(), cases, strict=False):
        for axes, (measure, name) in zip(panels, measures.items(), strict=True):
            for dataset, own in rows.groupby("dataset", sort=False):
                axes.plot(own[along], own[measure], ms=2.5, lw=0.8, **looks[dataset])
            axes.set(xlabel=axis_name, ylabel=name, xticks=rows[along].unique())
            score_axis(axes, rows[measure])
        title_panel(panels[0], letter, f"{short(method)}, {short(markers)}")
    legend_below(figure, _LEGEND_COLUMNS)
    return figure


def consensus(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_consensus")
    if table.empty:
        return
    third = {"unassigned": "Share unassigned"}
    figure = _series(results, table, "threshold", "Consensus threshold", third)
    caption = (
        "A cluster gets a type if at least this share of its cells agree on it. MACA's own "
        "threshold is 0.5. Unassigned cells count as one more group."
    )
    title = "MACA's consensus threshold (Xu et al., Table S2)"
    yield drawing(results, table, figure, "consensus", title, caption)


def votes(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_votes")
    if table.empty:
        return
    figure = _series(results, table, "min_votes", "Least votes", {"kept": "Share of cells kept"})
    for axes in figure.axes:
        published_line(axes, 7, "7", upright=True)
    caption = (
        "A cell is kept if at least this many of MACA's nine clusterings agree on its label. ARI "
        "and NMI are of the cells kept. The paper suggests 7."
    )
    title = "MACA's vote threshold (Xu et al., Table S5)"
    yield drawing(results, table, figure, "votes", title, caption)


def resolution(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_resolution")
    if table.empty:
        return
    cases = table.groupby(["dataset", "method", "markers"], sort=False)
    figure, shown = _grid(len(cases), 3 * ROW_HEIGHT), dataset_names(results)
    for axes, letter, (case, rows) in zip(figure.axes, letters(), cases, strict=False):
        places = range(len(rows))
        for measure, (name, colour, marker) in _SCORE_LINES.items():
            axes.plot(places, rows[measure], color=colour, marker=marker, label=name)
        levels = zip(rows["level"], rows["authors_types"], strict=True)
        axes.set_xticks(places, [f"{count:g} types\n{shown[name]}" for name, count in levels])
        axes.set(xlim=(-0.5, len(rows) - 0.5), ylabel="Agreement")
        score_axis(axes, rows["ari"])
        _, method, markers = case
        title_panel(
            axes, letter, f"{short(method)} ({rows['types'].max():g} types), {short(markers)}"
        )
    legend_below(figure)
    caption = (
        "One annotation, scored against coarser and finer labels of the same cells. Labels made "
        "by `rename_labels` are the config's, not the authors'."
    )
    title = "Scores at several label resolutions (Xu et al., Figure S3)"
    yield drawing(results, table, figure, "resolution", title, caption)
