"""Each dataset with each marker set, and no reference."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task
from annobench.errors import InputError

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Markers(ExperimentSpec):
    question = "How well are cells labelled from marker lists alone?"
    runs_on = ("datasets",)
    uses_markers = True
    figure = None

    def count(self, types: int | None, marker_sets: int) -> int:
        return self.repeats * max(1, marker_sets)

    def tasks(self, case: Case) -> Iterator[Task]:
        if not case.markers:
            raise InputError("an experiment of kind 'markers' needs a marker set in `markers`")
        for (name, folder), repeat in product(case.markers.items(), self.repeat_numbers):
            tags = {"markers": name, "repeat": repeat}
            yield Task(f"{name}, repeat {repeat}", case.query, markers=folder, tags=tags)


DESIGN = Markers
