"""Keeps `level` of the query's genes: markers of the reference's types, as a panel does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from annobench.bench.designs._series import SeriesOfCounts, step
from annobench.bench.tasks.task import Task
from annobench.errors import NotApplicableError

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Panel(SeriesOfCounts):
    question = "How well are cells labelled from a panel of marker genes?"
    level_name = "Genes in the panel"

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.stresses import panel_genes

        for level, repeat, reference, query in self.steps(case):
            kept = panel_genes(case.cells(reference), case.cells(query), int(level))
            if not kept:
                raise NotApplicableError("no gene of the query marks a type of the reference")
            if len(kept) < level:
                case.notes.append(f"The panel of level {level:g} has only {len(kept):,} markers.")
            yield step("panel", level, repeat, reference, replace(query, genes=kept))


DESIGN = Panel
