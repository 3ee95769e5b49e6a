"""Keeps the share `level` of each type in the reference."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfShares, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class ReferenceSize(SeriesOfShares):
    question = "How large a reference does each method need?"
    level_name = "Share of reference cells kept"

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.sampling import stratified_sample

        for level, repeat, reference, query in self.steps(case):
            labels = case.obs(reference)["cell_type"]
            kept = labels.index[stratified_sample(labels, level, case.rng(level, repeat))]
            yield step("reference", level, repeat, replace(reference, cells=kept.tolist()), query)


DESIGN = ReferenceSize
