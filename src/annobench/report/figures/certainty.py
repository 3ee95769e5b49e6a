"""How sure the scores are, and how well each method knows when it is unsure."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from annobench.report.figure import Drawing, letters
from annobench.report.plots import legend_height, method_legend
from annobench.report.results import Results
from annobench.report.selection import basis
from annobench.report.style import Look, new_figure, short, short_names, title_panel

_ROW_INCHES = 0.15
_MOST_PANELS = 6


def _on_real_data(results: Results, table: str) -> list[str]:
    """The experiments of this table that are plain folds or pairs, and not only simulated."""
    real = results.scores.loc[results.scores["simulator"].isna(), "experiment"].unique()
    names = [name for name in real if results.experiments[name].realism]
    return [name for name in names if len(results.rows(table, name))][:_MOST_PANELS]


def _method_axis(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x", linewidth=0.3)


def intervals(results: Results) -> Iterator[Drawing]:
    if not (experiments := _on_real_data(results, "intervals")):
        return
    tables = [results.rows("intervals", name) for name in experiments]
    heights = [(table["method"].nunique() + 5) * _ROW_INCHES for table in tables]
    figure, styles = new_figure(sum(heights)), results.looks
    panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
    for letter, axes, name, table in zip(letters(), panels, experiments, tables, strict=False):
        rows = table[table["metric"] == "accuracy"].sort_values("value", ascending=False)
        for place, row in enumerate(rows.to_dict("records")):
            look = styles[row["method"]]
            axes.plot([row["low"], row["high"]], [place, place], color=look.colour)
            axes.plot(row["value"], place, color=look.colour, marker=look.marker)
        ranked = zip(short_names(rows["method"]), rows["rank"], strict=True)
        _method_axis(axes, [f"{method} ({rank:.0f})" for method, rank in ranked])
        axes.set(xlim=(-0.01, 1.01), xlabel=f"Accuracy; resampled: {rows['resampled'].iloc[0]}")
        title_panel(axes, letter, short(name))
    yield Drawing(
        "intervals",
        "Accuracy with 95% intervals",
        "The number after a method is its rank: one plus the number of methods that beat it in a "
        "paired t-test, with the Benjamini-Hochberg correction. These data can't tell apart the "
        "methods of rank 1. A paired test can separate methods whose intervals overlap.",
        basis(results, results.runs(*experiments)),
        figure,
    )


def _curves(axes: Axes, rows: pd.DataFrame, styles: dict[str, Look]) -> None:
    means = rows.groupby(["method", "coverage"], sort=False)["accuracy"].mean().unstack()
    for method, curve in means.iterrows():
        look = styles[str(method)]
        axes.plot(curve, color=look.colour, marker=look.marker, ls=look.dashes, markevery=(3, 4))
    axes.set(xlabel="Share of cells kept, surest first", ylabel="Accuracy on those cells")


def _novelty(axes: Axes, rows: pd.DataFrame, styles: dict[str, Look]) -> None:
    means = rows.groupby("method")["auroc"].mean().sort_values(ascending=False)
    axes.barh(range(len(means)), means, color=[styles[name].colour for name in means.index])
    axes.axvline(0.5, color="#555555", linewidth=0.6, linestyle="--")
    _method_axis(axes, short_names(means.index))
    axes.set(xlim=(0, 1), xlabel="AUROC for a type never seen")


def rejection(results: Results) -> Iterator[Drawing]:
    unknown = results.table("novelty")["experiment"].unique()
    parts = [
        (draw, name, results.rows(table, name))
        for draw, table, names in (
            (_curves, "coverage", _on_real_data(results, "coverage")),
            (_novelty, "novelty", unknown[:_MOST_PANELS]),
        )
        for name in names
        if len(results.rows(table, name))
    ]
    if not parts:
        return
    methods = list(pd.concat([rows["method"] for *_, rows in parts]).unique())
    n_rows, styles = (len(parts) + 1) // 2, results.looks
    heights = [n_rows * max(2.2, (len(methods) + 4) * _ROW_INCHES * 0.8), legend_height(methods)]
    figure = new_figure(sum(heights))
    body, strip = figure.subfigures(2, height_ratios=heights, squeeze=False)[:, 0]
    grid = body.add_gridspec(n_rows, min(2, len(parts)))
    for place, (letter, (draw, name, rows)) in enumerate(zip(letters(), parts, strict=False)):
        axes = body.add_subplot(grid[place])
        draw(axes, rows, styles)
        title_panel(axes, letter, short(name))
    method_legend(strip, methods, styles)
    yield Drawing(
        "rejection",
        "Does a method know when it is unsure?",
        "Curves: accuracy on the cells in which a method is most confident, so that methods meet "
        "at equal coverage whatever their thresholds; higher is better. Bars: how well doubt "
        "picks out a type left out of the reference; 0.5 is chance. Means over finished runs.",
        basis(results, results.runs(*(name for _, name, _ in parts))),
        figure,
    )
