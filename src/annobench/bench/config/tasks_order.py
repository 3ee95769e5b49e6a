"""All that the job which makes an experiment's tasks needs to know."""

from pathlib import Path
from typing import Any

from annobench.bench.config.experiments import Experiment
from annobench.support.schema import Section


class CaseFiles(Section):
    """A pair, or a single dataset as `query`. Paths are relative to `outdir`."""

    query: str
    references: dict[str, str] = {}  # by name; several are pooled
    name: str = ""  # tells apart the cases of a simulation
    tags: dict[str, Any] = {}  # columns of the tables


class TasksOrder(Section):
    """One experiment on one dataset, pair or simulation, which is its `source`."""

    experiment: str
    source: str
    design: Experiment
    cases: list[CaseFiles]
    markers: dict[str, str] = {}  # a marker set's name -> its prepared folder
    seed: int

    @property
    def folders(self) -> list[str]:
        """The prepared datasets and marker sets that are read."""
        files = [file for case in self.cases for file in (case.query, *case.references.values())]
        return sorted({*(str(Path(file).parent) for file in files), *self.markers.values()})
