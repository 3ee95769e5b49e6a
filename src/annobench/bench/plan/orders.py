"""An order is all that one job needs to know. The plan writes it, and a stage reads it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from annobench.bench.config.cases import CaseOrder, TasksOrder
from annobench.bench.config.simulations import Draw
from annobench.bench.config.study import Limits
from annobench.errors import InputError
from annobench.io.sources import DatasetSpec, MarkerSpec
from annobench.methods.record import MethodSpec
from annobench.support.hashes import content_hash
from annobench.support.schema import Section


class Order(Section):
    outdir: Path
    cache: Path
    sources: dict[str, str] = {}  # the hash of each file of code or data, when it was planned
    written: float = 0  # when, for Snakemake to see that its file has changed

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


Source = DatasetSource | MarkerSource | Draw


class DatasetOrder(Order):
    name: str
    source: Source = Field(discriminator="section")


class BuildOrder(Order):
    """For tasks that are costly to make, which are therefore kept."""

    cases: list[CaseOrder]
    tasks: TasksOrder


class MethodOrder(Order):
    """One method in one experiment."""

    name: str
    spec: MethodSpec
    fingerprint: str  # of the method's entry, code and packages
    missing: str  # what is not installed, if anything
    named: list[str]  # text in the method's entry and code that may name a file
    reruns: int
    journal: str  # within `outdir`, in the folder of its predictions


class ExperimentOrder(Section):
    tasks: TasksOrder
    methods: list[MethodOrder]


class PredictOrder(Order):
    """The cases of one dataset, pair or level of a simulation, and all that runs on them."""

    cases: list[CaseOrder]
    experiments: list[ExperimentOrder]
    limits: Limits
    threads: int
    gpus: int

    @property
    def methods(self) -> list[MethodOrder]:
        return [method for experiment in self.experiments for method in experiment.methods]


class AnalysisOrder(Order):
    """Further work on one dataset's stored predictions, which a paper asks for."""

    function: str  # `module:function`
    fingerprint: str  # of its code and packages
    experiment: str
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
