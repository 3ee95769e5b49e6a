"""Keeps each of the query's reads with the chance `level`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Reads(SeriesOfShares):
    question = "How well do the methods cope with shallow sequencing?"
    level_name = "Share of reads kept, by thinning counts"

    def tasks(self, case: Case) -> Iterator[Task]:
        case.counts(case.query)  # thinning needs true ones
        for level, repeat, reference, query in self.steps(case):
            yield step("reads", level, repeat, reference, replace(query, reads=level))


DESIGN = Reads
