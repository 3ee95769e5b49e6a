"""Joins cells of two types, until such doublets are the share `level` of the query."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Doublets(SeriesOfShares):
    question = "Are doublets told from single cells?"
    level_name = "Share of doublets"

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.stresses import with_doublets

        for level, repeat, reference, query in self.steps(case):
            cells = with_doublets(case.counts(query), level, case.rng(level, repeat))
            task = step("doublets", level, repeat, reference, case.save(cells, level, repeat))
            yield replace(task, reject=True)


DESIGN = Doublets
