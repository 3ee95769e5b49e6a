"""Runs one method on a set of tasks. Whatever the method does, each run gets a record."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from annobench.naming import digest, slug
from annobench.plan.inputs import content_hash, file_state
from annobench.plan.journal import note_run, noted_runs
from annobench.plan.orders import PredictOrder
from annobench.plan.progress import note_progress
from annobench.plan.records import RunRecord, variant_name, write_records
from annobench.runner.host import Host
from annobench.runner.processes import overrun
from annobench.runner.run import Outcome, Run
from annobench.runner.watch import Watch
from annobench.tasks.task import Task, TaskSet


def run_job(order: PredictOrder, output: Path, log: Path) -> None:
    """Keeps the runs of an interrupted job, and all others that still hold."""
    outdir, spec, folder = order.outdir, order.spec, output.parent
    task_set = TaskSet.read(outdir / order.tasks)
    names: dict[str, Any] = {
        "experiment": task_set.experiment,
        "dataset": task_set.source,
        "method": order.method,
    }
    earlier, watch = _reusable(order, folder), Watch(order)
    hash_of = cache(lambda name: content_hash(outdir / name, order.cache))
    runs = list(product(task_set.tasks, spec.variants(order.sweep)))
    threads = min(spec.threads, int(os.environ.get("ANNOBENCH_THREADS", spec.threads)))
    records, host = list[RunRecord](), None
    with ExitStack() as stack:
        for task, variant in runs:
            key = digest(
                names, order.fingerprint, order.launch, _by_content(task, hash_of), variant
            )
            if key in earlier:
                records.append(earlier[key])
                continue
            name = ", ".join(filter(None, [task.name, variant_name(variant)]))
            stem = folder / f"{slug(name)}-{key}"
            rejecting = {"reject": True} if task.reject and "reject" in spec.params else {}
            files = stem.with_suffix(".csv.gz"), stem.with_suffix(".log")
            run, read = Run(spec, task, variant | rejecting, outdir, *files), {}
            if order.missing or task.skip:
                outcome = Outcome(*task.skip or ("not_installed", order.missing))
            else:
                named = watch.named()
                host = host or stack.enter_context(
                    Host(spec, order.limits, order.launch == "fresh", threads, log)
                )
                outcome = host.run(run)
                order.check_sources()
                read = watch.states([*host.uses(), *named], host.scratch)
            records.append(
                RunRecord(
                    key=key,
                    **names,
                    task=name,
                    **asdict(outcome),
                    launch=order.launch,
                    kind=task_set.kind,
                    params=variant,
                    tags=task.tags,
                    read=read,
                    **_files(run, outcome, log if host and host.load_failure else run.log, read),
                )
            )
            if outcome.status == "ok":
                note_run(records[-1], folder)
            note_progress(outdir, output, len(records) / (len(runs) + 1))
    write_records(records, output)


def _by_content(task: Task, hash_of: Callable[[str], str]) -> dict[str, Any]:
    """So that data which are prepared again, and come out the same, cost no run."""
    fields = asdict(task)
    if not task.skip:
        for side in filter(None, (fields["query"], fields["reference"])):
            side["file"] = hash_of(side["file"])
        fields["markers"] = task.markers and hash_of(f"{task.markers}/markers.json")
    return fields


def _reusable(order: PredictOrder, folder: Path) -> dict[str, RunRecord]:
    state_of = cache(partial(file_state, cache=order.cache))
    return {
        record.key: record
        for record in noted_runs(folder)
        if not overrun(order.limits, record.wall_s or 0, record.peak_mb or 0)
        and record.holds(order.outdir, state_of)
    }


def _files(run: Run, outcome: Outcome, log: Path, read: dict[str, str | None]) -> dict[str, Any]:
    files: dict[str, Any] = {}
    if outcome.status == "ok":
        path = run.predictions
        if read:  # labels from other weights get another name, and replace none
            path = path.replace(path.with_name(path.name.replace(".csv", f"-{digest(read)}.csv")))
        files = {"predictions": str(path.relative_to(run.outdir)), "size": path.stat().st_size}
    if log.is_file() and (log.stat().st_size or outcome.status != "ok"):
        return files | {"log": str(log.relative_to(run.outdir))}
    log.unlink(missing_ok=True)
    return files
