"""Turns one experiment on one dataset, pair or simulation into its tasks."""

import json
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.config.tasks_order import TasksOrder
from annobench.bench.store import read_cells, write_cells
from annobench.bench.tasks.case import Case
from annobench.bench.tasks.content import cells_content, task_content
from annobench.bench.tasks.inputs import OTHER_GENES, Inputs, load_inputs
from annobench.bench.tasks.task import Side, Task, TaskSet, read_summary
from annobench.errors import InputError, NotApplicableError
from annobench.reference.pooling import pool
from annobench.support.naming import seed_from


def build_tasks(order: TasksOrder, outdir: Path, folder: Path) -> TaskSet:
    """Loads every task once, so that data that don't fit together stop the run before a method."""
    design, source = order.design, order.source
    tasks, notes = [], list[str]()
    descriptions: dict[str, list[dict[str, Any]]] = defaultdict(list)
    content_of = cache(lambda file: cells_content(outdir / file))
    for files in order.cases:
        name, tags = files.name, files.tags
        case = Case(
            outdir,
            folder,
            seed=seed_from(order.seed, source, name),
            query=Side(files.query),
            reference=_reference(files.references, outdir, folder, notes),
            markers=order.markers,
        )
        for task in _tasks_of(design, case):
            full_name = ", ".join(filter(None, [name, task.name])) or "all"
            task = replace(
                task, name=full_name, seed=seed_from(case.seed, task.name), tags=tags | task.tags
            )
            task = replace(task, method_seed=order.seed % 2**31)
            if not task.skip:
                inputs = _load(task, outdir, source)
                task = replace(task, tags=task.tags | _sizes(inputs))
                content = task_content(task, inputs.answers, content_of)
                task = replace(task, tags=task.tags | {"content": content})
                if not task.reject:  # there, the missing types are the design
                    notes += inputs.notes
                for table in design.describe:
                    rows = _described(table, inputs, design).assign(task=task.name)
                    rows = rows.assign(markers=task.tags["markers"]) if task.markers else rows
                    descriptions[table] += json.loads(rows.to_json(orient="records"))
                del inputs
            tasks.append(task)
        notes += case.notes
    unique_notes = list(dict.fromkeys(notes))
    return TaskSet(order.experiment, source, design.kind, tasks, unique_notes, {**descriptions})


def _described(table: str, inputs: Inputs, design: ExperimentSpec) -> pd.DataFrame:
    from annobench.bench.tasks.descriptions import DESCRIPTIONS  # its kernels are slow to load

    return DESCRIPTIONS[table](inputs, design)


def _reference(files: dict[str, str], outdir: Path, folder: Path, notes: list[str]) -> Side | None:
    for file in files.values():
        if len(files) == 1 or not (outdir / file).exists():  # the task says that it is unavailable
            return Side(file)
    if not files:
        return None
    references = {name: read_cells(outdir / file) for name, file in files.items()}
    write_cells(pool(references, notes), outdir / folder / "pooled.h5ad")
    return Side(str(folder / "pooled.h5ad"))


def _tasks_of(design: ExperimentSpec, case: Case) -> list[Task]:
    def unavailable(folder: Path | str) -> str:
        return read_summary(case.outdir / folder).get("unavailable", "")

    try:
        for side in filter(None, (case.query, case.reference)):
            prepared = Path(side.file).parent
            if prepared != case.folder and (reason := unavailable(prepared)):
                raise NotApplicableError(reason)
        tasks = list(design.tasks(case))
        if not tasks:
            raise NotApplicableError("the data are too small for every level of this experiment")
    except NotApplicableError as error:
        return [Task("", case.query, skip=("not_applicable", str(error)))]
    return [
        replace(task, skip=("not_applicable", reason))
        if task.markers and (reason := unavailable(task.markers))
        else task
        for task in tasks
    ]


def _load(task: Task, outdir: Path, source: str) -> Inputs:
    try:
        return load_inputs(task, outdir)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def _sizes(inputs: Inputs) -> dict[str, int]:
    genes = int((inputs.query.var_names != OTHER_GENES).sum())
    sizes = {"query_cells": inputs.query.n_obs, "query_genes": genes}
    if inputs.reference is not None:
        sizes["reference_cells"] = inputs.reference.n_obs
        sizes["reference_types"] = inputs.reference.obs["cell_type"].nunique()
        sizes["shared_genes"] = int(inputs.query.var_names.isin(inputs.reference.var_names).sum())
        sizes["shared_types"] = inputs.answers["truth"][~inputs.answers["unseen"]].nunique()
    return sizes | {"query_types": inputs.answers["truth"].nunique()}
