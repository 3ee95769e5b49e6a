"""Runs one method on a set of tasks. Whatever the method does, each run gets a record."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from annobench.bench.plan.journal import note_run, noted_runs
from annobench.bench.plan.orders import PredictOrder
from annobench.bench.plan.progress import note_progress
from annobench.bench.plan.records import RunRecord, variant_name, write_records
from annobench.bench.runner.host import Host
from annobench.bench.runner.processes import overrun
from annobench.bench.runner.run import Outcome, Run
from annobench.bench.runner.watch import Watch
from annobench.bench.tasks.task import Task, TaskSet
from annobench.support.hashes import content_hash, file_state
from annobench.support.naming import digest, slug


def run_job(order: PredictOrder, output: Path, log: Path) -> None:
    """Keeps the runs of an interrupted job, and all others that still hold."""
    task_set = TaskSet.read(order.outdir / order.tasks)
    variants = order.spec.variants(order.sweep)
    runs = list(product(task_set.tasks, variants))
    with ExitStack() as stack:
        runner, records = _Runner(order, task_set, output.parent, log, stack), []
        for task, variant in runs:
            records.append(runner.record(task, variant))
            note_progress(order.outdir, output, len(records) / (len(runs) + order.reruns + 1))
        for place, variant in enumerate(variants):
            firsts = zip(task_set.tasks, records[place : len(runs) : len(variants)], strict=True)
            finished = [(task, record) for task, record in firsts if record.status == "ok"]
            records += _reruns(runner, order, finished, variant)
    write_records(records, output)


def _reruns(
    runner: "_Runner", order: PredictOrder, finished: list[tuple[Task, RunRecord]], variant: dict
) -> Iterator[RunRecord]:
    """Spread over the tasks. A method that may not be random stops at its first equal answer."""
    for number in range(order.reruns if finished else 0):
        task, first = finished[number * len(finished) // order.reruns]
        yield (again := runner.record(task, variant, draw=number + 2))
        if number == 0 and not order.spec.random and again.predictions:
            one, other = (order.outdir / str(run.predictions) for run in (first, again))
            if one.read_bytes() == other.read_bytes():
                return


class _Runner:
    def __init__(
        self, order: PredictOrder, tasks: TaskSet, folder: Path, log: Path, stack: ExitStack
    ) -> None:
        self._order, self._tasks, self._folder, self._log = order, tasks, folder, log
        self._stack, self._watch, self._earlier = stack, Watch(order), _reusable(order, folder)
        self._hash_of = cache(lambda name: content_hash(order.outdir / name, order.cache))
        self._host: Host | None = None

    def record(self, task: Task, variant: dict[str, Any], draw: int = 1) -> RunRecord:
        order, spec = self._order, self._order.spec
        about: dict[str, Any] = {
            "experiment": self._tasks.experiment,
            "dataset": self._tasks.source,
            "method": order.method,
            "launch": order.launch,
            "params": variant,
            "draw": draw,
        }
        key = digest(about, order.fingerprint, _by_content(task, self._hash_of))
        if key in self._earlier:
            return self._earlier[key]
        name = ", ".join(filter(None, [task.name, variant_name(variant)]))
        stem = self._folder / f"{slug(name)}-{'rerun-' * (draw > 1)}{key}"
        rejecting = {"reject": True} if task.reject and "reject" in spec.params else {}
        files = stem.with_suffix(".csv.gz"), stem.with_suffix(".log")
        run = Run(spec, task, variant | rejecting, order.outdir, order.cache, *files, draw)
        outcome, read = self._outcome(run)
        log = self._log if self._host and self._host.load_failure else run.log
        about |= asdict(outcome) | _files(run, outcome, log, read)
        record = RunRecord(
            key=key, task=name, kind=self._tasks.kind, tags=task.tags, read=read, **about
        )
        if outcome.status == "ok":
            note_run(record, self._folder)
        return record

    def _outcome(self, run: Run) -> tuple[Outcome, dict[str, str | None]]:
        """With the state of each file that the method used."""
        order, named = self._order, self._watch.named()
        if order.missing or run.task.skip:
            return Outcome(*run.task.skip or ("not_installed", order.missing)), {}
        if self._host is None:
            threads = min(run.spec.threads, int(os.environ.get("ANNOBENCH_THREADS", sys.maxsize)))
            host = Host(order, threads, self._log)
            self._host = self._stack.enter_context(host)
        outcome = self._host.run(run)
        order.check_sources()
        return outcome, self._watch.states([*self._host.uses(), *named], self._host.scratch)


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
