"""`annobench check`: the workflow's first two stages in a scratch folder, with every problem."""

import textwrap
from argparse import Namespace
from collections import Counter
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annobench.cli.options import study_from
from annobench.config.experiments import ExperimentSpec
from annobench.config.study import Study
from annobench.errors import InputError
from annobench.experiments.build import build_tasks
from annobench.experiments.designs import MAX_LEFT_OUT_SETS
from annobench.experiments.task import SUMMARY_FILE, read_summary
from annobench.limits import check_limit
from annobench.plan.jobs import Job, Plan
from annobench.plan.outdir import outdir_problems
from annobench.plan.selection import SPLIT_THE_STUDY, Batch
from annobench.stages import dataset


def main(arguments: Namespace) -> None:
    study = study_from(arguments.configfile)
    study.cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=study.cache) as scratch:
        plan = Plan(study.model_copy(update={"outdir": Path(scratch)}))
        plan.problems += outdir_problems(study.outdir)
        print("Data")
        for key, job in plan.datasets.items():
            _check_dataset(plan, job, plan.outdir / "work" / "datasets" / key)
        print("\nExperiments")
        runs = sum(map(_check_batch, [plan] * len(plan.batches), plan.batches, plan.tasks.values()))
    if missing := {name: one.missing for name, one in plan.installations.items() if one.missing}:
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


def _check_dataset(plan: Plan, job: Job, folder: Path) -> None:
    section, name = job.order["section"], job.order["name"]
    if section == "simulations" or any(p.startswith(f"{section}.{name}:") for p in plan.problems):
        return
    try:
        dataset.run(job.json, folder, folder / "log")
    except InputError as error:
        plan.problems.append(str(error))
        return
    summary = read_summary(folder)
    if "unavailable" in summary:
        _item(f"{name}: will be left out", [summary["unavailable"]])
    elif section == "markers":
        _item(f"{name}: markers for {summary['types']:,} types", summary["notes"])
    else:
        sizes = "{cells:,} cells x {genes:,} genes, {values}, {types} types".format(**summary)
        _item(f"{name}: {sizes}", summary["notes"])


def _check_batch(plan: Plan, batch: Batch, job: Job) -> int:
    """Prints what the batch's tasks are like, and gives its number of runs."""
    study, design = plan.study, plan.study.experiments[batch.experiment]
    details, notes = "", []
    if not batch.is_dataset and batch.source in study.simulations:
        tasks = _simulated_tasks(study, design, batch.source)
    elif not all((Path(folder) / SUMMARY_FILE).exists() for folder in job.inputs):
        return 0
    else:
        # Alignment is compute, and gives the same tasks as the pair itself.
        kind = "transfer" if design.kind == "aligned" else design.kind
        order = job.order | {"design": job.order["design"] | {"kind": kind, "describe": []}}
        try:
            task_set = build_tasks(order, plan.outdir, Path("work"))
        except InputError as error:
            plan.problems.append(str(error))
            return 0
        notes = [*task_set.notes, *Counter(task.skip[1] for task in task_set.tasks if task.skip)]
        runnable = [task for task in task_set.tasks if not task.skip]
        tasks, details = len(runnable), _overlap(runnable[0].tags) if runnable else ""
    installed = [name for name in batch.methods if not plan.installations[name].missing]
    runs = tasks * sum(study.methods[name].count_variants(design.sweep) for name in installed)
    _item(f"{job.title}: {tasks:,} tasks, {runs:,} runs{details}", notes)
    return runs


def _overlap(tags: dict[str, Any]) -> str:
    if "shared_genes" not in tags:
        return ""
    return "; {shared_genes:,} shared genes, {shared_types} of {query_types} query types".format(
        **tags
    )


def _simulated_tasks(study: Study, design: ExperimentSpec, name: str) -> int:
    """Counted without simulating, as if no group came out empty."""
    simulation, total = study.simulations[name], 0
    for _, parameters in simulation.settings():
        groups = parameters.n_groups
        if design.kind == "unknown":
            most = max(groups, MAX_LEFT_OUT_SETS)
            total += sum(min(comb(groups, int(size)), most) for size in design.levels)
        else:
            total += max(1, len(design.levels)) * (groups if design.kind == "rare" else 1)
    return total * len(set(simulation.seeds)) * design.repeats
