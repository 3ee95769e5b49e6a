"""`annobench check`: a study's data and tasks, made in a scratch folder, with every problem."""

import textwrap
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annobench.bench.config.experiments import design_of
from annobench.bench.evaluate.vocabularies import disagreements
from annobench.bench.plan.jobs import Job, Plan
from annobench.bench.plan.orders import DatasetOrder
from annobench.bench.plan.outdir import outdir_problems
from annobench.bench.plan.selection import SPLIT_THE_STUDY, Batch, expected_tasks
from annobench.bench.stages import dataset
from annobench.bench.store import PreparedCells
from annobench.bench.tasks.build import OpenCase
from annobench.bench.tasks.task import SUMMARY_FILE, read_summary
from annobench.cli.options import study_from
from annobench.errors import InputError, NotInstalledError
from annobench.labels.ontology import CellOntology
from annobench.methods.environments import ready
from annobench.support.caches import cache_folder
from annobench.support.limits import check_limit


def main(arguments: Namespace) -> None:
    study = study_from(arguments.configfile)
    with TemporaryDirectory(dir=cache_folder(study.cache)) as scratch:
        plan = Plan(study.model_copy(update={"outdir": Path(scratch)}))
        plan.problems += outdir_problems(study.outdir)
        print("Data")
        for job in plan.datasets.values():
            _check_dataset(plan, job)
        _check_vocabularies(plan)
        print("\nExperiments")
        runs = sum(_check_batch(plan, batch) for batch in plan.batches)
    missing = {name: one.missing for name, one in plan.installations.items() if one.missing}
    for name, spec in plan.methods.items():
        try:  # here, since a cluster's nodes may reach no network
            if spec.env and name not in missing:
                ready(spec.env, study.cache)
        except NotInstalledError as error:
            missing[name] = str(error)
    if missing:
        print("\nMethods that will be left out")
        for name, reason in missing.items():
            _item(f"{name}: {reason}")
    print(f"\n{runs:,} runs of {len(plan.installations) - len(missing)} methods.")
    try:
        check_limit("runs", runs, SPLIT_THE_STUDY)
    except InputError as error:
        plan.problems.append(str(error))
    if plan.problems:
        listed = "\n".join(f"- {problem}" for problem in dict.fromkeys(plan.problems))
        raise InputError(f"these must be mended first:\n{listed}")


def _item(text: str, notes: list[str] | None = None) -> None:
    print(f"  {text}", flush=True)
    for note in notes or []:
        print(textwrap.fill(note, 100, initial_indent="    - ", subsequent_indent="      "))


def _check_dataset(plan: Plan, job: Job[DatasetOrder]) -> None:
    section, name, folder = job.order.source.section, job.order.name, job.output
    if section == "simulations" or any(p.startswith(f"{section}.{name}:") for p in plan.problems):
        return
    try:
        dataset.run(job.order, folder, folder / "log")
    except InputError as error:
        plan.problems.append(str(error))
        return
    summary = read_summary(folder)
    if "unavailable" in summary:
        _item(f"{name}: will be left out", [summary["unavailable"]])
    elif section == "markers":
        _item(f"{name}: markers for {summary['types']:,} types", summary["notes"])
    else:
        sizes = "{cells:,} cells x {genes:,} genes, {types} types, from {values}".format(**summary)
        _item(f"{name}: {sizes}", summary["notes"])


def _check_vocabularies(plan: Plan) -> None:
    files = {job.order.name: job.output / "cells.h5ad" for job in plan.datasets.values()}
    sets = {
        frozenset(sides): sides
        for one in plan.batches[::-1]
        if len(sides := [*one.references, str(one.query)]) > 1
    }
    ontology, lines = CellOntology(plan.study.ontology) if sets else None, list[str]()
    for sides in sets.values():
        if ontology and all(files[name].exists() for name in sides):
            types = {
                name: sorted(set(PreparedCells.open(files[name]).about.obs["cell_type"]))
                for name in sides
            }
            lines += disagreements(types, ontology)
    if lines:
        print("\nNames of types")
        for line in dict.fromkeys(lines):
            _item(line)


def _check_batch(plan: Plan, batch: Batch) -> int:
    """Prints what the batch's tasks are like, and gives its number of runs."""
    study, design = plan.study, plan.study.experiments[batch.experiment]
    details, notes, order, case = "", [], plan.tasks_order(batch), plan.cases(batch)[0]
    folders = [*case.folders, *order.markers.values()]
    if not batch.is_dataset and batch.source in study.simulations:
        tasks = expected_tasks(study, batch)
    elif not all((plan.outdir / folder / SUMMARY_FILE).exists() for folder in folders):
        return 0
    else:
        # A costly design is not run: whether its data fit together shows on the plain pair.
        plain = design_of("transfer")(kind="transfer") if design.costly else design
        order = order.model_copy(update={"design": plain.model_copy(update={"describe": []})})
        try:
            made = OpenCase(case, plan.outdir, Path("work")).tasks(order)
            runnable = [made.load(task)[0] for task in made.tasks if not task.skip]
        except InputError as error:
            plan.problems.append(str(error))
            return 0
        skipped = [task.skip[1] for task in made.tasks if task.skip]
        notes = list(dict.fromkeys([*made.notes, *skipped]))
        tasks, details = len(runnable), _overlap(runnable[0].tags) if runnable else ""
    installed = [name for name in batch.methods if not plan.installations[name].missing]
    runs = tasks * sum(study.methods[name].count_variants(design.sweep) for name in installed)
    _item(f"{batch.experiment} on {batch.source}: {tasks:,} tasks, {runs:,} runs{details}", notes)
    return runs


def _overlap(tags: dict[str, Any]) -> str:
    if "shared_genes" not in tags:
        return ""
    return "; {shared_genes:,} shared genes, {shared_types} of {query_types} query types".format(
        **tags
    )
