"""Puts what a paper published beside our results, in its figures."""

from dataclasses import replace
from pathlib import Path

from matplotlib.axes import Axes

from annobench.bench.evaluate.findings import read_findings
from annobench.bench.report.drawing import Drawing

PUBLISHED_COLOUR = "#b2182b"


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
    axes.annotate(
        f"paper: {words}",
        (value, 0.01) if upright else (0.01, value),
        (2, 0) if upright else (0, -2),
        axes.get_xaxis_transform() if upright else axes.get_yaxis_transform(),
        "offset points",
        color=PUBLISHED_COLOUR,
        size=5.5,
        va="bottom" if upright else "top",
        bbox={"fc": (1, 1, 1, 0.7), "lw": 0, "pad": 0.5},
    )
