"""Thins each query cell to about `level` counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfCounts, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Depth(SeriesOfCounts):
    question = "How few counts in a cell are enough?"
    level_name = "Counts in a query cell"

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.stresses import at_depth

        for level, repeat, reference, query in self.steps(case):
            cells = at_depth(case.counts(query), level, case.rng(level, repeat))
            yield step("depth", level, repeat, reference, case.save(cells, level, repeat))


DESIGN = Depth
