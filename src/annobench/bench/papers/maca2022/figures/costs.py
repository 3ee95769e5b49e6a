"""Time and memory, and large data annotated in parts."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from annobench.bench.papers.beside_published import published_line
from annobench.bench.papers.maca2022.figures.common import dataset_names, drawing
from annobench.bench.report.drawing import Drawing
from annobench.bench.report.results import Results
from annobench.support.figure_style import new_figure, short, title_panel

_BAR_HEIGHT = 0.19  # inches
_PUBLISHED_MEANS = {"ari": 0.63, "nmi": 0.76}  # over the heart's four chambers


def _bars(
    results: Results,
    grid: list[Axes],
    rows: pd.DataFrame,
    measures: dict[str, str],
    names: list[str],
) -> None:
    """A panel for each measure, and a bar for each row."""
    palette = results.looks
    colours = [palette[method].colour for method in rows["method"]]
    for axes, (measure, axis_name) in zip(grid, measures.items(), strict=True):
        values = rows[measure]
        bars = axes.barh(range(len(rows)), values.fillna(0), color=colours, height=0.7)
        texts = [
            status.replace("_", " ") if status != "ok" else f"{value:,.{0 if value >= 100 else 2}f}"
            for value, status in zip(values, rows["status"], strict=True)
        ]
        axes.bar_label(bars, texts, padding=2, size=6)
        axes.set_yticks(range(len(rows)), names if axes is grid[0] else [""] * len(rows))
        axes.set(xlabel=axis_name, ylim=(len(rows) - 0.4, -0.6), xmargin=0.25)
        if measure in ("ari", "nmi"):
            axes.set(xlim=(min(0, values.min()), 1.25), xticks=[0, 0.5, 1])


def time_memory(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_time_memory")
    if table.empty or not (table["status"] == "ok").any():
        return
    table = table[table["status"] != "not_installed"].copy()
    measures = {
        "wall_s": "Whole process (s)",
        "method_s": "Counts to labels (s)",
        "peak_mb": "Peak memory (MB)",
    }
    table.loc[table["status"] != "ok", [*measures]] = None
    cases, shown = table.groupby(["dataset", "markers"], sort=False), dataset_names(results)
    heights = [len(rows) * _BAR_HEIGHT + 0.7 for _, rows in cases]
    figure = new_figure(sum(heights))
    grid = figure.subplots(len(cases), len(measures), squeeze=False, height_ratios=heights)
    for panels, ((dataset, markers), rows) in zip(grid, cases, strict=True):
        _bars(results, [*panels], rows, measures, [*map(short, rows["method"])])
        published_line(panels[0], 60, "MACA, 3,000 cells", upright=True)
        title_panel(panels[0], "", f"{shown[dataset]}, {short(markers)}")
    caption = (
        "Each method in a fresh process, on one core; the whole process includes start-up. A "
        "port's time says nothing about its package's."
    )
    title = "Time and memory with marker lists (Xu et al., Table S3)"
    yield drawing(results, table, figure, "time-memory", title, caption)


def parts(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_parts")
    if table.empty:
        return
    measures = {
        "ari": "ARI",
        "nmi": "NMI",
        "method_s": "Counts to labels (s)",
        "peak_mb": "Peak memory (MB)",
    }
    cases, shown = table.groupby(["method", "markers"], sort=False), dataset_names(results)
    heights = [len(rows) * _BAR_HEIGHT + 0.8 for _, rows in cases]
    figure = new_figure(sum(heights))
    grid = figure.subplots(len(cases), len(measures), squeeze=False, height_ratios=heights)
    for panels, ((method, markers), rows) in zip(grid, cases, strict=True):
        names = [shown[name] for name in rows["dataset"]]
        _bars(results, [*panels], rows.assign(status="ok"), measures, names)
        title_panel(panels[0], "", f"{short(method)}, {short(markers)}")
        for axes, (measure, mean) in zip(panels, _PUBLISHED_MEANS.items(), strict=False):
            published_line(axes, mean, f"mean {mean}", upright=True)
            axes.set_xlabel(f"{measures[measure]} (mean {rows[measure].mean():.2f})")
    caption = "Each part is annotated on its own, as the paper did with the heart's four chambers."
    title = "Data annotated in parts (Xu et al., Table S6)"
    yield drawing(results, table, figure, "parts", title, caption)
