"""Scores along the levels of an experiment: Figures 2, 3, 5 and S6."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import SubFigure

from annobench.bench.papers.huang2021.figures.selection import paper_runs
from annobench.bench.papers.huang2021.ranks import timed_runs
from annobench.bench.report.drawing import Drawing, Row, sheet
from annobench.bench.report.figures.by_level import level_rows, levels_of
from annobench.bench.report.figures.costs import fresh_rows
from annobench.bench.report.plots import Looks, boxes, label_levels, score_axis
from annobench.bench.report.results import Results
from annobench.bench.statistics.runs import PAPER_METRICS, attempted
from annobench.support.figure_style import short

_TYPE_COLOURS = ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#555555")
_TYPE_MARKERS = "o^sDvP"
_MOST_IN_LEGEND = 10
_MOST_PCA_PANELS = 6
_MANY_CELLS = 500


def huang_2(results: Results) -> Iterator[Drawing]:
    de_scale, classes = (paper_runs(results, name) for name in ("de_scale", "class_number"))
    rows = [
        *_pca_rows(results, de_scale),
        *level_rows(results, de_scale, PAPER_METRICS, "DE scale"),
        *level_rows(results, classes, PAPER_METRICS, "Number of cell types"),
    ]
    title = "Similar types and many types (Huang et al., Figure 2)"
    yield from sheet(results, "huang-2", title, rows)


def huang_3(results: Results) -> Iterator[Drawing]:
    rows: list[Row] = []
    for experiment in ("genes", "reads"):
        if len(runs := paper_runs(results, experiment)):
            what = results.experiments[experiment].level_name
            rows += _gene_total_rows(results, runs, what)
            rows += level_rows(results, runs, PAPER_METRICS, what)
    yield from sheet(
        results, "huang-3", "Fewer genes and fewer reads (Huang et al., Figure 3)", rows
    )


def huang_5(results: Results) -> Iterator[Drawing]:
    if len(timed := timed_runs(attempted(results.scores))):
        runs = paper_runs(results, timed["experiment"].iloc[0])
        title = "Time and memory (Huang et al., Figure 5)"
        yield from sheet(results, "huang-5", title, fresh_rows(results, runs))


def huang_s6(results: Results) -> Iterator[Drawing]:
    runs = paper_runs(results, "variable_genes").dropna(subset="variant")
    if runs.empty:
        return
    runs = runs.assign(level=runs["variant"].str.removeprefix("n_genes="))
    draw = partial(_sweep_boxes, runs=runs, style=results.looks)
    caption = (
        "Accuracy between datasets as the signature is given more variable genes. Each dot is a "
        "run that finished; boxes span the quartiles, and whiskers the range."
    )
    rows = [Row("Accuracy", caption, 2.2, draw, runs, needs_legend=True)]
    numbers = results.rows("condition_numbers", "variable_genes")
    if len(numbers):
        caption = "The signature matrix's condition number on each pair; lower is more stable."
        rows.append(Row("Condition number", caption, 2, partial(_conditions, numbers=numbers)))
    title = "The number of variable genes for CP and RPC (Huang et al., Figure S6)"
    yield from sheet(results, "huang-s6", title, rows)


def _first_tasks(table: pd.DataFrame, runs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each level, the description of its first task."""
    described = table.merge(runs[["dataset", "task", "level"]].drop_duplicates("level").dropna())
    return {level: described[described["level"] == level] for level in levels_of(described)}


def _pca_rows(results: Results, runs: pd.DataFrame) -> Iterator[Row]:
    cells = results.rows("embedding", "de_scale")
    if len(cells) and len(runs) and (panels := _first_tasks(cells, runs)):
        caption = (
            "The first two principal components of the first query at each DE scale, with a "
            "colour for each type: the lower the scale, the more alike the types."
        )
        shown = dict(list(panels.items())[:_MOST_PCA_PANELS])
        yield Row("The simulated queries", caption, 1.8, partial(_pca, panels=shown))


def _pca(strip: SubFigure, panels: dict[str, pd.DataFrame]) -> None:
    types = sorted({name for cells in panels.values() for name in cells["type"]})
    grid, handles = strip.subplots(1, len(panels), squeeze=False)[0], {}
    for axes, (level, cells) in zip(grid, panels.items(), strict=True):
        for name, members in cells.groupby("type"):
            number = types.index(name)
            colour = _TYPE_COLOURS[number % len(_TYPE_COLOURS)]
            marker = _TYPE_MARKERS[number % len(_TYPE_MARKERS)]
            dots = {
                "ls": "",
                "ms": 1.6 if len(cells) > _MANY_CELLS else 2.5,
                "mew": 0,
                "alpha": 0.7,
                "rasterized": True,
            }
            [handles[name]] = axes.plot(
                members["pc1"], members["pc2"], color=colour, marker=marker, **dots
            )
        axes.set(title=short(level, 20), xlabel="PC 1", xticks=[], yticks=[])
    grid[0].set_ylabel("PC 2")
    if len(types) <= _MOST_IN_LEGEND:
        labels = [short(name, 16) for name in handles]
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "handletextpad": 0}
        grid[-1].legend(handles.values(), labels, markerscale=2.5, **place)


def _gene_total_rows(results: Results, runs: pd.DataFrame, what: str) -> Iterator[Row]:
    totals = results.rows("gene_totals", *runs["experiment"].unique())
    if len(totals) and (panels := _first_tasks(totals, runs)):
        caption = "How many of the query's genes have each total count, in each level's first draw."
        draw = partial(_gene_totals, panels=panels, what=what)
        yield Row("The query after downsampling", caption, 1.4, draw)


def _gene_totals(strip: SubFigure, panels: dict[str, pd.DataFrame], what: str) -> None:
    axes = strip.subplots()
    shades = colormaps["Blues"](np.linspace(0.45, 1, len(panels)))
    for (level, bins), shade in zip(panels.items(), shades, strict=True):
        bins = bins[bins["log10_total"] <= bins["log10_total"][bins["genes"] > 0].max() + 0.25]
        axes.step(bins["log10_total"], bins["genes"], where="mid", color=shade, label=level)
    axes.set(xlabel="Total count of a gene, log10(1 + total)", ylabel="Genes", ylim=(0, None))
    axes.legend(title=what, loc="center left", bbox_to_anchor=(1, 0.5), alignment="left")


def _sweep_boxes(strip: SubFigure, runs: pd.DataFrame, style: Looks) -> None:
    axes, levels, methods = strip.subplots(), levels_of(runs), list(runs["method"].unique())
    width = 0.7 / len(methods)
    groups = dict(list(runs.dropna(subset="accuracy").groupby(["level", "method"])["accuracy"]))
    places = [levels.index(at) - 0.35 + width * (methods.index(one) + 0.5) for at, one in groups]
    looks = [style[method] for _, method in groups]
    boxes(axes, list(groups.values()), [look.colour for look in looks], places, width * 0.85)
    for place, own, look in zip(places, groups.values(), looks, strict=True):
        axes.plot(place, own.median(), marker=look.marker, color=look.colour)
    label_levels(axes, levels, whole_page=True)
    score_axis(axes, runs["accuracy"])
    axes.set(xlabel="Variable genes", ylabel="Accuracy")


def _conditions(strip: SubFigure, numbers: pd.DataFrame) -> None:
    axes, by_size = strip.subplots(), numbers.groupby("n_genes")["condition_number"]
    boxes(axes, [np.log10(values[np.isfinite(values)]) for _, values in by_size], width=0.4)
    label_levels(axes, [str(size) for size in by_size.groups], whole_page=True)
    axes.set(xlabel="Variable genes", ylabel="Condition number, log10")
