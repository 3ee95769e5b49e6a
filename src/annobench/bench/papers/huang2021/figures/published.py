"""The values that the paper's text gives, and how they are marked in its figures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from matplotlib.figure import SubFigure

from annobench.bench.papers.beside_published import published_line
from annobench.bench.papers.huang2021.panels import PACKAGES, PORTS, TOOLS
from annobench.bench.report.drawing import Row

# The first places of each criterion, as far as the text names them.
_LEADERS = {
    "intra": ["seurat", "singler", "cp", "singlecellnet", "rpc"],
    "inter": ["seurat", "singler", "cp", "rpc", "scina", "singlecellnet"],
    "de_scale": ["singler", "rpc"],
    "class_number": ["singler", "rpc"],
}
_TOOL_OF = dict(zip([*PORTS, *PACKAGES], [*TOOLS, *TOOLS], strict=True))


def published_place(criterion: str, method: str) -> str:
    """Empty where the text gives none."""
    leaders, tool = _LEADERS.get(criterion, []), _TOOL_OF.get(method)
    return str(leaders.index(tool) + 1) if tool in leaders else ""


def marked(rows: Iterable[Row], lines: dict[int, tuple[float, str]]) -> Iterator[Row]:
    """Each row with a line in some of its panels: its place, then the value and the words."""
    for row in rows:

        def draw(strip: SubFigure, row: Row = row) -> None:
            row.draw(strip)
            for place, (value, words) in lines.items():
                published_line(strip.axes[place], value, words)

        yield replace(row, draw=draw)
