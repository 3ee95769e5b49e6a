"""Replaces the share `level` of each query cell's counts by RNA from all the others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Ambient(SeriesOfShares):
    question = "How much does ambient RNA hurt?"
    level_name = "Share of ambient RNA"

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.stresses import gene_totals, mixed_with

        for level, repeat, reference, query in self.steps(case):
            cells = case.counts(query)
            cells = mixed_with(cells, gene_totals(cells), level, case.rng(level, repeat))
            yield step("ambient", level, repeat, reference, case.save(cells, level, repeat))


DESIGN = Ambient
