"""The whole config."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import Field, field_validator

from annobench.config.base import Section
from annobench.config.datasets import DatasetSpec, MarkerSpec
from annobench.config.experiments import ExperimentSpec
from annobench.config.methods import MethodSpec
from annobench.config.simulations import SimulationSpec


class PairSpec(Section):
    reference: str
    query: str


class Limits(Section):
    """What one run of one method may take."""

    timeout_s: float = Field(default=3600, gt=0)
    memory_mb: float = Field(default=16000, gt=0)


class Selection(Section):
    """Which of the definitions run."""

    experiments: list[str] = []
    datasets: list[str] = []
    pairs: list[str] = []
    markers: list[str] = []
    methods: list[str] | None = None


class Study(Section):
    outdir: Path = Path("results")
    cache: Path = Field(default_factory=lambda: user_cache_path("annobench"))
    seed: int = 1
    simulator: Literal["python", "splatter"] = "python"
    limits: Limits = Limits()

    datasets: dict[str, DatasetSpec] = {}
    pairs: dict[str, PairSpec] = {}
    simulations: dict[str, SimulationSpec] = {}
    markers: dict[str, MarkerSpec] = {}
    methods: dict[str, MethodSpec] = {}
    experiments: dict[str, ExperimentSpec] = {}
    run: Selection = Selection()

    @field_validator("outdir", "cache")
    @classmethod
    def _expand_home(cls, path: Path) -> Path:
        return path.expanduser()
