"""Draws every figure, from the study's manifest and tables."""

import json
from pathlib import Path

from annobench.report.gallery import draw_figures
from annobench.report.results import Results


def run(argument: str, output: Path, log: Path) -> None:
    manifest = Path(argument)
    results = Results(json.loads(manifest.read_bytes()), manifest.with_name("tables"))
    draw_figures(results, output.parent)
