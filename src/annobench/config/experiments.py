"""An experiment: one kind of design, on some data, with some methods."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from annobench.config.base import Section

Kind = Literal[
    "folds",
    "transfer",
    "aligned",
    "genes",
    "reads",
    "unknown",
    "rare",
    "reference_size",
    "label_noise",
    "markers",
]
Description = Literal["embedding", "gene_totals", "condition_numbers", "markers_expressed"]

ON_DATASETS: set[Kind] = {"folds", "markers"}
ON_PAIRS: set[Kind] = {"transfer", "aligned"}
LEVELS_ARE_COUNTS: set[Kind] = {"genes", "unknown", "rare"}
LEVELS_ARE_SHARES: set[Kind] = {"reads", "reference_size", "label_noise"}


class ExperimentSpec(Section):
    """Lists that are left out are taken from `run`."""

    kind: Kind
    datasets: list[str] | None = None
    pairs: list[str] | None = None  # pairs and simulations
    markers: list[str] | None = None
    methods: list[str] | None = None

    levels: list[float] = []
    repeats: int = Field(default=1, ge=1)
    folds: int = Field(default=5, ge=2)
    by: Literal["cell", "group"] = "cell"
    sweep: dict[str, list[Any]] = {}  # values to try, for each method that has the parameter
    launch: Literal["forked", "fresh"] = "forked"
    describe: list[Description] = []  # further tables about the tasks' data
    svm: bool = False  # also test how well an SVM learns each method's labels

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind in LEVELS_ARE_COUNTS:
            if not self.levels or any(level < 1 or level % 1 for level in self.levels):
                raise ValueError(f"kind {self.kind!r} needs 'levels': whole numbers from 1 up")
        elif self.kind in LEVELS_ARE_SHARES:
            if not self.levels or any(not 0 <= level <= 1 for level in self.levels):
                raise ValueError(f"kind {self.kind!r} needs 'levels': shares between 0 and 1")
        elif self.levels:
            raise ValueError(f"kind {self.kind!r} takes no 'levels'")
        if self.kind in ON_DATASETS and self.pairs:
            raise ValueError(f"kind {self.kind!r} runs on 'datasets', not on 'pairs'")
        if self.kind in ON_PAIRS and self.datasets:
            raise ValueError(f"kind {self.kind!r} runs on 'pairs', not on 'datasets'")
        if self.svm and self.kind != "markers":
            raise ValueError("'svm' goes with the kind 'markers'")
        if empty := [name for name, values in self.sweep.items() if not values]:
            raise ValueError(f"'sweep' lists no values for {empty[0]!r}")
        return self
