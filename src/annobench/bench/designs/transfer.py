"""Each pair or simulation as it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Literal

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Transfer(ExperimentSpec):
    question = "How well do labels carry over to another dataset?"
    runs_on: ClassVar[tuple[Literal["datasets", "pairs"], ...]] = ("pairs",)
    all_pairs = True
    realism = 2

    def tasks(self, case: Case) -> Iterator[Task]:
        for repeat in self.repeat_numbers:
            name, tags = (f"repeat {repeat}", {"repeat": repeat}) if repeat > 1 else ("", {})
            yield Task(name, case.query, case.reference, tags=tags)


DESIGN = Transfer
