"""What a figure is drawn from, and what it hands back.

A figure is a `Painter`: a function that yields a `Drawing`, or nothing if the study lacks its data.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.figure import Figure

from annobench.tables import read_table


@dataclass
class Results:
    """A study's manifest and tables. The tables are shared between figures: never change them."""

    outdir: Path
    study: dict[str, Any]
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, manifest: Path) -> Self:
        return cls(manifest.parent, json.loads(manifest.read_bytes()))

    def table(self, name: str) -> pd.DataFrame:
        """`tables/NAME.csv`; empty, and without columns, if the study has no such table."""
        if name not in self._tables:
            path = self.outdir / "tables" / f"{name}.csv"
            self._tables[name] = read_table(path) if path.is_file() else pd.DataFrame()
        return self._tables[name]

    @property
    def scores(self) -> pd.DataFrame:
        return self.table("scores")

    def rows(self, table: str, *experiments: str) -> pd.DataFrame:
        """The rows of a table that belong to these experiments."""
        whole = self.table(table)
        return whole if whole.empty else whole[whole["experiment"].isin(experiments)]


@dataclass(frozen=True)
class Drawing:
    name: str  # of its files, without the suffix
    title: str  # printed above the figure
    caption: str  # how to read it
    basis: str  # printed under the title: ports or packages, and the size of the data
    figure: Figure  # from `style.new_figure`


Painter = Callable[[Results], Iterator[Drawing]]
