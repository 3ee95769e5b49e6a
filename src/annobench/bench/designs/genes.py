"""Keeps `level` of the query's genes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from annobench.bench.designs._series import SeriesOfCounts, step
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Genes(SeriesOfCounts):
    question = "How well do the methods cope with fewer genes?"
    level_name = "Genes kept in the query"

    # After normalising, a cell's total is still that of all its genes.
    drop: Literal["before_normalising", "after_normalising"] = "before_normalising"
    normalised_again: list[str] = []  # tools that take a cell's total from the genes kept even so

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.sampling import sample_genes

        counts = case.file(case.query).X
        for level, repeat, reference, query in self.steps(case):
            totals = (counts if query.cells is None else counts[query.cells]).sum(0, dtype=float).A1
            kept = sample_genes(totals, int(level), case.rng(level, repeat)).tolist()
            if len(kept) < level:
                case.notes.append(
                    f"The query has {len(kept):,} genes, so level {level:g} keeps all."
                )
            cut = replace(
                query,
                genes=kept,
                whole_totals=self.drop == "after_normalising",
                normalised_again=self.normalised_again or None,
            )
            yield step("genes", level, repeat, reference, cut)


DESIGN = Genes
