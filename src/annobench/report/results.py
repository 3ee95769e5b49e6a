"""What figures and reports are made from: a study's manifest and tables, and nothing else."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from annobench.config.experiments import ExperimentSpec, design_of
from annobench.files import stored
from annobench.paper import Paper, papers_named
from annobench.report.style import Look, looks
from annobench.statistics.runs import attempted
from annobench.tables import read_table


@dataclass
class Results:
    """The tables are shared between figures: never change them."""

    study: dict[str, Any]  # the manifest
    folder: Path  # of the tables
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, outdir: Path) -> Self:
        return cls(json.loads((outdir / "study.json").read_bytes()), outdir / "tables")

    def table(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            path = self.folder / f"{name}.csv"
            with stored(path, path):
                self._tables[name] = read_table(path)
        return self._tables[name]

    def rows(self, table: str, *experiments: str) -> pd.DataFrame:
        """The rows of a table that belong to these experiments."""
        whole = self.table(table)
        return whole[whole["experiment"].isin(experiments)]

    @property
    def scores(self) -> pd.DataFrame:
        return self.table("scores")

    def runs(self, *experiments: str) -> pd.DataFrame:
        """The scores of these experiments, without the runs that were never tried."""
        return attempted(self.rows("scores", *experiments))

    @cached_property
    def experiments(self) -> dict[str, ExperimentSpec]:
        entries = self.study["experiments"].items()
        return {name: design_of(entry["kind"]).model_construct(**entry) for name, entry in entries}

    @cached_property
    def papers(self) -> dict[str, Paper]:
        return papers_named(self.study["papers"])

    @cached_property
    def looks(self) -> dict[str, Look]:
        return looks(self.study["methods"])
