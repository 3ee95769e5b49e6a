"""Puts what a paper published beside our results, in its figures."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from annobench.bench.evaluate.findings import read_findings
from annobench.bench.report.drawing import Drawing

PUBLISHED_COLOUR = "#b2182b"
_LABEL: dict[str, Any] = {"color": PUBLISHED_COLOUR, "size": 5.5}


def with_findings(drawing: Drawing, findings: Path | None) -> Drawing:
    """The caption ends with the published value of each finding that the figure shows."""
    shown = [
        f"{name}: {finding.published}"
        for name, finding in (read_findings(findings) if findings else {}).items()
        if finding.figure == drawing.name
    ]
    ending = f" Published, for {' '.join(shown)}" if shown else ""
    return replace(drawing, caption=drawing.caption + ending)


def published_line(axes: Axes, value: float, words: str, upright: bool = False) -> None:
    """A dotted line at the paper's value, if the axis reaches it."""
    low, high = axes.get_xlim() if upright else axes.get_ylim()
    if not low <= value <= high:
        return
    (axes.axvline if upright else axes.axhline)(value, color=PUBLISHED_COLOUR, ls=":", lw=0.8)
    label = f"dotted: paper, {words}"
    # Such panels have their title above, so an upright line's label goes inside.
    height = 0.01 if upright else 1.01
    look = _LABEL | {"bbox": {"fc": "white", "lw": 0, "pad": 0.5} if upright else None}
    axes.text(1, height, label, transform=axes.transAxes, ha="right", va="bottom", **look)
