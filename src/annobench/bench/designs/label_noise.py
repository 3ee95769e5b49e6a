"""Gives the share `level` of the reference's cells another type's label."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class LabelNoise(SeriesOfShares):
    question = "How much do wrong labels in the reference hurt?"
    level_name = "Share of wrong reference labels"

    def tasks(self, case: Case) -> Iterator[Task]:
        for level, repeat, reference, query in self.steps(case):
            yield step("wrong labels", level, repeat, replace(reference, wrong_labels=level), query)


DESIGN = LabelNoise
