"""What the stress tests share: a series of levels, each with its repeats."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, ClassVar, Self

from pydantic import Field, model_validator

from annobench.bench.config.experiments import ExperimentSpec, Figure
from annobench.bench.tasks.task import Side, Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Series(ExperimentSpec):
    figure: ClassVar[Figure | None] = "by_level"

    levels: list[float] = []
    folds: int = Field(default=5, ge=2)  # a dataset without groups gives one of these as its query

    def steps(self, case: Case) -> Iterator[tuple[float, int, Side, Side]]:
        """Each level and repeat, with the reference and the query to change."""
        for level, repeat in product(dict.fromkeys(self.levels), self.repeat_numbers):
            yield level, repeat, *case.sides(repeat, self.folds)

    def count(self, types: int | None, marker_sets: int) -> int:
        return self.repeats * len(set(self.levels))


class SeriesOfCounts(Series):
    @model_validator(mode="after")
    def _levels_are_counts(self) -> Self:
        if not self.levels or any(level < 1 or level % 1 for level in self.levels):
            raise ValueError(f"kind {self.kind!r} needs 'levels': whole numbers from 1 up")
        return self


class SeriesOfShares(Series):
    @model_validator(mode="after")
    def _levels_are_shares(self) -> Self:
        if not self.levels or any(not 0 <= level <= 1 for level in self.levels):
            raise ValueError(f"kind {self.kind!r} needs 'levels': shares between 0 and 1")
        return self


def step(what: str, level: float, repeat: int, reference: Side, query: Side, **tags: str) -> Task:
    columns = {"level": f"{level:g}", "repeat": repeat} | tags
    return Task(f"{what} {level:g}, repeat {repeat}", query, reference, tags=columns)
