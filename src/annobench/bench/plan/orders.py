"""An order is all that one job needs to know. The plan writes it, and a stage reads it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from annobench.bench.config.splat import SplatParameters
from annobench.bench.config.study import Limits
from annobench.bench.config.tasks_order import TasksOrder
from annobench.errors import InputError
from annobench.io.sources import DatasetSpec, MarkerSpec
from annobench.methods.record import MethodSpec
from annobench.support.hashes import content_hash
from annobench.support.schema import Section


class Order(Section):
    outdir: Path
    cache: Path
    sources: dict[str, str] = {}  # the hash of each file of code or data, when it was planned

    def check_sources(self) -> None:
        """Comes before storing: a result is filed under what was planned, and must be its own."""
        for name, planned in self.sources.items():
            if not Path(name).exists() or content_hash(Path(name), self.cache) != planned:
                raise InputError(
                    f"{name} was changed during the run. Give the same command again; "
                    "what was finished is kept."
                )


class DatasetSource(Section):
    section: Literal["datasets"] = "datasets"
    spec: DatasetSpec


class MarkerSource(Section):
    section: Literal["markers"] = "markers"
    spec: MarkerSpec


class SimulatedSource(Section):
    section: Literal["simulations"] = "simulations"
    simulator: Literal["python", "splatter"]
    splat: SplatParameters
    seed: int
    apart: bool
    min_genes: int
    min_cells: int


Source = DatasetSource | MarkerSource | SimulatedSource


class DatasetOrder(Order):
    name: str
    source: Source = Field(discriminator="section")


class BuildOrder(Order):
    tasks: TasksOrder


class PredictOrder(Order):
    method: str
    spec: MethodSpec
    fingerprint: str  # of the method's entry, code and packages
    missing: str  # what is not installed, if anything
    named: list[str]  # text in the method's entry and code that may name a file
    tasks: str  # the folder, within `outdir`
    sweep: dict[str, list[Any]]
    reruns: int
    launch: Literal["forked", "fresh"]
    limits: Limits


class AnalysisOrder(Order):
    """Further work on one dataset's stored predictions, which a paper asks for."""

    function: str  # `module:function`
    fingerprint: str  # of its code and packages
    cells: str
    records: list[str]
    params: dict[str, dict[str, Any]]  # of each method
    seed: int

    @property
    def memo(self) -> Path:
        """A folder in which the analysis may keep what it need not work out twice."""
        return self.outdir / "work/analyses/memo" / self.fingerprint


class ManifestOrder(Order):
    text: str


class ResultsOrder(Order):
    """For the tables, the figures or the report."""

    key: str  # a digest of the study and of the stage's code
