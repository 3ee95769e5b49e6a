"""Cross-validation within a dataset, by cell or by group."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task
from annobench.errors import NotApplicableError

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


class Folds(ExperimentSpec):
    question = "How well are held-out cells of the same dataset labelled?"
    runs_on = ("datasets",)
    partitions = True
    realism = 1

    folds: int = Field(default=5, ge=2)
    by: Literal["cell", "group"] = "cell"

    def count(self, types: int | None, marker_sets: int) -> int:
        return 1 if self.by == "group" else self.repeats * self.folds

    def tasks(self, case: Case) -> Iterator[Task]:
        return self._by_group(case) if self.by == "group" else self._by_cell(case)

    def _by_group(self, case: Case) -> Iterator[Task]:
        obs = case.obs(case.query)
        if "group" not in obs or obs["group"].nunique() < 2:
            raise NotApplicableError("holding out a group needs a `group` column with two values")
        for group in sorted(obs["group"].dropna().unique()):
            reference, query = case.split((obs["group"] == group).to_numpy())
            yield Task(f"without {group}", query, reference, tags={"level": group})

    def _by_cell(self, case: Case) -> Iterator[Task]:
        from annobench.bench.tasks.sampling import stratified_folds

        labels, count = case.obs(case.query)["cell_type"], self.folds
        if len(labels) < count:
            raise NotApplicableError(
                f"{count} folds need as many cells, and there are {len(labels)}"
            )
        sizes = labels.value_counts()
        if len(small := sizes[sizes < count]):
            listed = ", ".join(f"{name} ({size})" for name, size in small.items())
            case.notes.append(
                f"{len(small)} types ({small.sum()} cells) have fewer cells than the {count} "
                f"folds, so some folds don't test them: {listed}."
            )
        for repeat in self.repeat_numbers:
            fold = stratified_folds(labels, count, case.rng(repeat))
            for number in range(count):
                reference, query = case.split(fold == number)
                name = f"fold {number + 1}" + (f", repeat {repeat}" if repeat > 1 else "")
                yield Task(name, query, reference, tags={"repeat": repeat})


DESIGN = Folds
