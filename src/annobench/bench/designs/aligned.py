"""Each pair after Seurat's CCA integration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Aligned(ExperimentSpec):
    question = "Does aligning the two datasets first help?"
    runs_on = ("pairs",)
    r_packages = ("Seurat",)
    costly = True

    def count(self, types: int | None, marker_sets: int) -> int:
        return 1

    def tasks(self, case: Case) -> Iterator[Task]:
        from annobench.methods.rbridge.packages import usable_version

        if not usable_version("Seurat"):
            reason = (
                "alignment needs R, Seurat and rpy2: run `make setup`, or see docs/installing.md"
            )
            yield Task("", case.query, case.reference, skip=("not_installed", reason))
            return
        from annobench.bench.tasks.alignment import align
        from annobench.genes.pairing import pair_up

        pair = pair_up(case.file(case.reference or case.query), case.file(case.query))
        reference, query = align(pair.reference, pair.query, case.seed)
        yield Task("", case.save(query, "query"), case.save(reference, "reference"))


DESIGN = Aligned
