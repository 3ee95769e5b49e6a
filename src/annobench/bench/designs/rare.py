"""Cuts each type in turn to `level` reference cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfCounts, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Rare(SeriesOfCounts):
    question = "How well is a type found from a few reference cells?"
    criterion = "rare_type"
    figure = "rare_type"
    level_name = "Reference cells of the rare type"

    def count(self, types: int | None, marker_sets: int) -> int:
        return super().count(types, marker_sets) * (types or 1)

    def tasks(self, case: Case) -> Iterator[Task]:
        for level, repeat, reference, query in self.steps(case):
            labels = case.obs(reference)["cell_type"]
            for name in case.shared_types(labels, query):
                members = case.rng(name, repeat).permutation(labels.index[labels == name])
                if len(members) > level:
                    cells = labels.index.drop(members[int(level) :]).tolist()
                    kept = replace(reference, cells=cells)
                    yield step(f"{name} cut to", level, repeat, kept, query, rare_type=name)


DESIGN = Rare
