"""Draws every figure, from the study's manifest and tables."""

from pathlib import Path

from annobench.report.figure import Results
from annobench.report.gallery import draw_figures


def run(argument: str, output: Path, log: Path) -> None:
    draw_figures(Results.read(Path(argument)), output)
