"""What a figure is, and the usual way to build one: rows of panels, lettered from the top.

A figure is a `Painter`: a function that yields a `Drawing`, or nothing if the study lacks its data.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase

import pandas as pd
from matplotlib.figure import Figure, SubFigure

from annobench.bench.report.plots import legend_height, method_legend
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import basis
from annobench.support.figure_style import new_figure


@dataclass(frozen=True)
class Drawing:
    name: str  # of its files, without the suffix
    title: str
    caption: str  # how to read it
    basis: str  # under the title: ports or packages, and the size of the data
    figure: Figure  # from `style.new_figure`
    runs: pd.DataFrame = field(default_factory=pd.DataFrame)  # whose scores it shows


Painter = Callable[[Results], Iterator[Drawing]]


@dataclass(frozen=True)
class Row:
    heading: str
    caption: str
    height: float  # inches
    draw: Callable[[SubFigure], None]
    runs: pd.DataFrame = field(default_factory=pd.DataFrame)  # those that it shows
    needs_legend: bool = False


def letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def sheet(results: Results, name: str, title: str, rows: Iterable[Row]) -> Iterator[Drawing]:
    rows = list(rows)
    shown = [row.runs for row in rows if len(row.runs)]
    if not shown:
        return
    in_legend = {method for row in rows if row.needs_legend for method in row.runs["method"]}
    methods = [method for method in results.study["methods"] if method in in_legend]
    heights = [row.height for row in rows]
    legend_place = max((place + 1 for place, row in enumerate(rows) if row.needs_legend), default=0)
    if methods:
        heights.insert(legend_place, legend_height(methods))
    figure = new_figure(sum(heights))
    strips = list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
    if methods:
        method_legend(strips.pop(legend_place), methods, results.looks)
    captions: dict[str, list[str]] = {}
    for row, strip, letter in zip(rows, strips, letters(), strict=False):
        heading = f"{letter}  {row.heading}" if len(rows) > 1 else row.heading
        strip.suptitle(heading, x=0.008, ha="left", size=7.5, weight="bold")
        row.draw(strip)
        captions.setdefault(row.caption, []).append(letter)
    caption = " ".join(
        f"({', '.join(panels)}) {text}" if len(rows) > 1 else text
        for text, panels in captions.items()
    )
    runs = pd.concat(shown)
    runs = runs[~runs.index.duplicated()]
    yield Drawing(name, title, caption, basis(results, runs), figure, runs)
