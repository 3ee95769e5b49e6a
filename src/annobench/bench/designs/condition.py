"""Switches on the same genes in every query cell, until they hold the share `level` of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Condition(SeriesOfShares):
    question = "Are types still known under a condition that shifts them all?"
    level_name = "Share of counts from the induced genes"

    induced_genes: int = Field(default=100, ge=1)

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.stresses import mixed_with, response

        for level, repeat, reference, query in self.steps(case):
            cells = case.counts(query)
            # The same genes at every level, so that the levels differ in strength alone.
            induced = response(cells, self.induced_genes, case.rng(repeat))
            cells = mixed_with(cells, induced, level, case.rng(level, repeat))
            yield step("condition", level, repeat, reference, case.save(cells, level, repeat))


DESIGN = Condition
