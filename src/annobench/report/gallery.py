"""Draws every figure that a study has data for, and lists them in `figures.json`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from matplotlib import rc_context
from matplotlib.transforms import Bbox

from annobench.files import atomic, write_json
from annobench.paper import load
from annobench.report.figure import Drawing, Painter
from annobench.report.figures import certainty, costs, ranks
from annobench.report.figures.experiments import experiment_figure
from annobench.report.results import Results
from annobench.report.style import RC

FIGURES: list[Painter] = [
    ranks.all_ranks,
    certainty.intervals,
    certainty.rejection,
    costs.time_memory,
]
FORMATS = ("png", "pdf")
_MARGIN = 0.06  # inches
_TITLE_POINTS, _BASIS_POINTS = 9, 6.5
_LINE_SPACING = 1.3
_LETTER_WIDTH = 0.6  # of the font's size


def drawings(results: Results) -> Iterator[Drawing]:
    """An experiment that a paper's figures show in full gets no figure of its own."""
    shown: set[int] = set()
    for paper in results.papers.values():
        for painter in load(paper.figures) if paper.figures else []:
            for drawing in painter(results):
                shown.update(drawing.runs.index)
                yield drawing
    for painter in FIGURES:
        yield from painter(results)
    for name in results.experiments:
        if not shown.issuperset(results.runs(name).index):
            yield from experiment_figure(results, name)


def draw_figures(results: Results, folder: Path) -> None:
    entries = []
    with rc_context(RC):
        for drawing in drawings(results):
            save(drawing, folder)
            fields = ("name", "title", "caption", "basis")
            entries.append({field: getattr(drawing, field) for field in fields})
    write_json(entries, folder / "figures.json")


def save(drawing: Drawing, folder: Path) -> None:
    """Lays the panels out once, then writes the title and basis in a band above them."""
    figure = drawing.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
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
    for suffix in FORMATS:
        undated = {"CreationDate": None} if suffix == "pdf" else None
        with atomic(folder / f"{drawing.name}.{suffix}") as partial:
            figure.savefig(partial, bbox_inches=page, metadata=undated)
