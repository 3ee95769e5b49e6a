"""Turns one experiment on one case into its tasks."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from annobench.bench.config.cases import CaseOrder, TasksOrder
from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.store import PreparedCells, Store
from annobench.bench.tasks.case import Case
from annobench.bench.tasks.content import cells_content, task_content
from annobench.bench.tasks.inputs import OTHER_GENES, Inputs, load_inputs
from annobench.bench.tasks.task import TASKS_FILE, Side, Task, read_prepared, read_summary
from annobench.errors import InputError, NotApplicableError
from annobench.genes.detected import holds_counts
from annobench.genes.pairing import empty_cells_note
from annobench.methods.calling import telling_genes
from annobench.support.naming import seed_from, slug


@dataclass
class TaskSet:
    """The tasks of one experiment on one case, and what was noticed in loading them."""

    order: TasksOrder
    case: "OpenCase"
    tasks: list[Task]
    notes: list[str]
    descriptions: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # rows, by table

    def load(self, task: Task) -> tuple[Task, Inputs]:
        """The task with its sizes among its tags, and its inputs in the plain view."""
        try:
            inputs = load_inputs(task, self.case.store)
        except InputError as error:
            raise InputError(f"{self.case.order.source}: {error}") from error
        task = replace(task, tags=task.tags | _sizes(inputs))
        content = task_content(task, inputs.answers, self.case.content_of)
        if not task.reject:  # there, the missing types are the design
            shared = telling_genes(inputs.reference, inputs.markers, inputs.query)
            self.notes += inputs.notes
            self.notes += empty_cells_note(int((~holds_counts(inputs.query, shared)).sum()))
        for table in self.order.design.describe:
            from annobench.bench.tasks.descriptions import DESCRIPTIONS  # slow to load

            rows = DESCRIPTIONS[table](inputs, self.order.design).assign(task=task.name)
            rows = rows.assign(markers=task.tags["markers"]) if task.markers else rows
            self.descriptions.setdefault(table, []).extend(
                json.loads(rows.to_json(orient="records"))
            )
        return replace(task, tags=task.tags | {"content": content}), inputs

    def noticed(self) -> dict[str, Any]:
        """For the tables."""
        return {
            "experiment": self.order.experiment,
            "source": self.case.order.source,
            "case": self.case.order.name,
            "notes": list(dict.fromkeys(self.notes)),
            "descriptions": self.descriptions,
        }


class OpenCase:
    """A case that was made or opened once, for all its experiments.

    What they derive from it goes into `folder`, within the outdir.
    """

    def __init__(self, order: CaseOrder, outdir: Path, folder: Path) -> None:
        self.order, self.store, self._contents = order, Store(outdir), dict[str, str]()
        seed = seed_from(order.seed, order.source, order.name)
        self._case = case = Case(self.store, folder, seed, Side(order.query), None)
        files = [*order.references.values()]
        if order.draw:
            self._draw()
        absent = [file for file in files if file not in self.store and not (outdir / file).exists()]
        if len(files) > 1 and not absent:
            from annobench.reference.pooling import pool

            sides = {name: self.store[file].read() for name, file in order.references.items()}
            case.reference = case.save(pool(sides, case.notes), "pooled")
        elif files:  # if it is absent, its tasks say why
            case.reference = Side([*absent, *files][0])

    def _draw(self) -> None:
        from annobench.bench.simulate.pair import simulate_pair

        order = self.order
        assert order.draw
        files = {"query": order.query, "reference": order.references[order.source]}
        try:
            for side, cells in simulate_pair(order.draw):
                self.store[files[side]] = PreparedCells.in_memory(cells)
        except InputError as error:
            raise InputError(f"simulations.{order.source} {order.name}: {error}") from error

    def content_of(self, file: str) -> str:
        if file not in self._contents:
            self._contents[file] = cells_content(self.store[file])
        return self._contents[file]

    def tasks(self, order: TasksOrder) -> TaskSet:
        if order.kept_in:
            kept = read_prepared(self.store.outdir / order.kept_in / TASKS_FILE)[self.order.name]
            return TaskSet(order, self, [*map(Task.from_dict, kept["tasks"])], kept["notes"])
        folder = self._case.folder / f"{slug(order.experiment)}-{seed_from(order.experiment)}"
        case = replace(self._case, folder=folder, markers=order.markers, notes=[*self._case.notes])
        tasks = [
            replace(
                task,
                name=", ".join(filter(None, [self.order.name, task.name])) or "all",
                seed=seed_from(case.seed, task.name),
                method_seed=self.order.seed % 2**31,
                tags=self.order.tags | task.tags,
            )
            for task in self._designed(order.design, case)
        ]
        return TaskSet(order, self, tasks, case.notes)

    def _designed(self, design: ExperimentSpec, case: Case) -> list[Task]:
        def unavailable(folder: str) -> str:
            return read_summary(self.store.outdir / folder).get("unavailable", "")

        try:
            for reason in filter(None, map(unavailable, self.order.folders)):
                raise NotApplicableError(reason)
            tasks = list(design.tasks(case))
            if not tasks:
                raise NotApplicableError(
                    "the data are too small for every level of this experiment"
                )
        except NotApplicableError as error:
            return [Task("", case.query, skip=("not_applicable", str(error)))]
        return [
            replace(task, skip=("not_applicable", reason))
            if task.markers and (reason := unavailable(task.markers))
            else task
            for task in tasks
        ]


def _sizes(inputs: Inputs) -> dict[str, int]:
    genes = int((inputs.query.var_names != OTHER_GENES).sum())
    sizes = {"query_cells": inputs.query.n_obs, "query_genes": genes}
    if inputs.reference is not None:
        sizes["reference_cells"] = inputs.reference.n_obs
        sizes["reference_types"] = inputs.reference.obs["cell_type"].nunique()
        sizes["shared_genes"] = int(inputs.query.var_names.isin(inputs.reference.var_names).sum())
        sizes["shared_types"] = inputs.answers["truth"][~inputs.answers["unseen"]].nunique()
    return sizes | {"query_types": inputs.answers["truth"].nunique()}
