"""Draws every figure that a study has data for, and lists them in `figures.json`."""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from matplotlib import rc_context
from matplotlib.transforms import Bbox

from annobench.files import atomic, write_json
from annobench.report import (
    aligned,
    certainty,
    comparison,
    confusion,
    costs,
    maca,
    ranks,
    rare_unknown,
    series,
)
from annobench.report.experiments import other_experiments
from annobench.report.figure import Drawing, Painter, Results
from annobench.report.style import RC

FIGURES: list[Painter] = [
    ranks.all_ranks,
    certainty.intervals,
    certainty.rejection,
    comparison.all_methods,
    costs.time_memory,
    comparison.huang_1,
    series.huang_2,
    series.huang_3,
    rare_unknown.huang_4,
    costs.huang_5,
    ranks.huang_6,
    confusion.huang_s2,
    aligned.huang_s3,
    rare_unknown.huang_s4,
    rare_unknown.huang_s5,
    series.huang_s6,
    ranks.repairs,
    *maca.FIGURES,
    other_experiments,
]
FORMATS = ("png", "pdf")
# Snakemake deletes figures.json before the job starts, so what was drawn is kept apart from it.
LEDGER = ".drawn.json"
_MARGIN = 0.06  # inches
_TITLE_POINTS, _BASIS_POINTS = 9, 6.5
_LINE_SPACING = 1.3
_LETTER_WIDTH = 0.6  # of the font's size


def drawings(results: Results) -> Iterator[Drawing]:
    for painter in FIGURES:
        yield from painter(results)


def draw_figures(results: Results, listing: Path) -> None:
    """Removes the figures that an earlier run drew and this one does not, and no other file."""
    folder, entries = listing.parent, []
    ledger = folder / LEDGER
    earlier = set(json.loads(ledger.read_bytes())) if ledger.is_file() else set()
    drawn = set()
    with rc_context(RC):
        for drawing in drawings(results):
            drawn.add(drawing.name)
            write_json(sorted(earlier | drawn), ledger)
            save(drawing, folder)
            fields = ("name", "title", "caption", "basis")
            entries.append({field: getattr(drawing, field) for field in fields})
    for path in folder.glob("*.*"):
        if path.stem in earlier - drawn and path.suffix[1:] in FORMATS:
            path.unlink()
    write_json(sorted(drawn), ledger)
    write_json(entries, listing)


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
