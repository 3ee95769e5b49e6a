"""All that is needed to make an experiment's tasks. Paths are relative to `outdir`."""

from pathlib import Path
from typing import Any

from annobench.bench.config.experiments import Experiment
from annobench.bench.config.simulations import Draw
from annobench.support.schema import Section


class CaseOrder(Section):
    """A pair, a single dataset as `query`, or one draw of a simulation."""

    source: str  # the name of the pair, dataset or simulation
    seed: int  # the study's
    query: str
    references: dict[str, str] = {}  # by name; several are pooled
    # Of a simulation:
    name: str = ""
    place: tuple[int, int] = (0, 1)  # among all its draws, and their number
    tags: dict[str, Any] = {}  # columns of the tables
    draw: Draw | None = None  # if it is drawn when needed, and its files never exist

    @property
    def folders(self) -> list[str]:
        """The prepared datasets that are read."""
        files = [] if self.draw else [self.query, *self.references.values()]
        return [str(Path(file).parent) for file in files]


class TasksOrder(Section):
    experiment: str
    design: Experiment
    markers: dict[str, str] = {}  # a marker set's name -> its prepared folder
    kept_in: str = ""  # the folder of tasks that another job has made
