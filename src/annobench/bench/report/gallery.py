"""Draws every figure that a study has data for, and lists them in `figures.json`."""

import textwrap
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from matplotlib import rc_context
from matplotlib.transforms import Bbox

from annobench.bench.paper import load
from annobench.bench.report.drawing import Drawing, Painter
from annobench.bench.report.figures import (
    by_kind,
    confidence,
    confusion,
    costs,
    intervals,
)
from annobench.bench.report.figures.by_experiment import experiment_figure
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import method_names
from annobench.support.figure_style import RC
from annobench.support.files import write_json
from annobench.support.lifetime import die_with_parent

FIGURES: list[Painter] = [
    intervals.overview,
    by_kind.league,
    intervals.by_metric,
    confusion.of_the_best,
    confidence.rejection,
    confidence.calibration,
    costs.time_memory,
]
_UNSAVED: list[Drawing] = []
_MARGIN = 0.06  # inches
_TITLE_POINTS, _BASIS_POINTS = 9, 6.5
_LINE_SPACING = 1.3
_LETTER_WIDTH = 0.6  # of the font's size


def paper_drawings(results: Results) -> Iterator[Drawing]:
    for paper in results.papers.values():
        for painter in load(paper.figures) if paper.figures else []:
            yield from painter(results)


def drawings(results: Results) -> Iterator[Drawing]:
    """An experiment that a paper's figures show in full gets no figure of its own."""
    shown: set[int] = set()
    for drawing in paper_drawings(results):
        shown.update(drawing.runs.index)
        yield drawing
    for painter in FIGURES:
        yield from painter(results)
    for name in results.experiments:
        if not shown.issuperset(results.runs(name).index):
            yield from experiment_figure(results, name)


def draw_figures(results: Results, folder: Path, processes: int = 1) -> None:
    with rc_context(RC):
        made = list(drawings(results))
        _save_all(made, folder, processes)
    listed = [
        {"name": one.name, "title": one.title, "caption": _caption(one), "basis": one.basis}
        for one in made
    ]
    write_json(listed, folder / "figures.json")


def _caption(drawing: Drawing) -> str:
    return (
        f"{drawing.caption} {method_names(drawing.runs)}" if len(drawing.runs) else drawing.caption
    )


def _save_all(made: list[Drawing], folder: Path, processes: int) -> None:
    """Laying out and rendering take the time. Forked workers inherit the figures."""
    _UNSAVED[:] = made
    with ProcessPoolExecutor(processes, get_context("fork"), die_with_parent) as pool:
        list(pool.map(partial(_save_one, folder), range(len(made))))
    _UNSAVED.clear()


def _save_one(folder: Path, number: int) -> None:
    save(_UNSAVED[number], folder)


def save(drawing: Drawing, folder: Path) -> None:
    """A PDF without a title, for a paper; and a PNG with the title and basis in a band above."""
    figure = drawing.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{drawing.name}.pdf", metadata={"CreationDate": None})
    width, top = figure.get_size_inches()
    for text, points, weight, colour in (
        (drawing.basis, _BASIS_POINTS, "normal", "#444444"),
        (drawing.title, _TITLE_POINTS, "bold", "black"),
    ):
        letter = points / 72 * _LETTER_WIDTH * (1.1 if weight == "bold" else 0.92)
        lines = textwrap.wrap(text, int((width - 2 * _MARGIN) / letter), break_on_hyphens=False)
        top += _MARGIN
        figure.text(
            _MARGIN,
            top,
            "\n".join(lines),
            transform=figure.dpi_scale_trans,
            va="bottom",
            linespacing=_LINE_SPACING,
            size=points,
            weight=weight,
            color=colour,
        )
        top += len(lines) * points / 72 * _LINE_SPACING
    page = Bbox.from_extents(0, 0, width, top + _MARGIN)
    figure.savefig(folder / f"{drawing.name}.png", bbox_inches=page)
