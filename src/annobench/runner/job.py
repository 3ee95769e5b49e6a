"""Runs one method on a set of tasks. Whatever the method does, each run becomes a row."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from annobench.config.methods import MethodSpec
from annobench.config.study import Limits
from annobench.naming import digest, slug
from annobench.runner.host import Host
from annobench.runner.journal import note_run, noted_runs
from annobench.runner.processes import overrun
from annobench.runner.rows import Row, write_rows
from annobench.runner.run import Outcome, Run
from annobench.tasks.task import Task, TaskSet

PROGRESS_EVERY_S = 30

Item = TypeVar("Item")


def run_job(order: dict[str, Any], output: Path, log: Path) -> None:
    """Keeps the runs of an interrupted job, and those that a change of limits leaves valid."""
    outdir, spec, limits = (
        Path(order["outdir"]),
        MethodSpec(**order["spec"]),
        Limits(**order["limits"]),
    )
    task_set = TaskSet.read(outdir / order["tasks"])
    names = {"experiment": task_set.experiment, "dataset": task_set.source}
    folder = output.parent
    earlier = _reusable_rows(folder, outdir, limits)
    runs = list(product(task_set.tasks, spec.variants(order["sweep"])))
    title = f"{order['method']}: {task_set.experiment} on {task_set.source}"
    rows, host = [], None
    with ExitStack() as stack:
        for task, variant in _with_progress(runs, title):
            shown = ", ".join(f"{name}={value}" for name, value in variant.items())
            name = f"{task.name}, {shown}" if shown else task.name
            key = digest(
                names, order["method"], order["fingerprint"], order["launch"], vars(task), variant
            )
            if key in earlier:
                rows.append(earlier[key])
                continue
            stem = f"{slug(name)}-{key}"
            params = variant | _rejecting(spec, task)
            run = Run(spec, task, params, outdir, folder / f"{stem}.csv.gz", folder / f"{stem}.log")
            if order["missing"] or task.skip:
                outcome = Outcome(*task.skip or ("not_installed", order["missing"]))
            else:
                host = host or stack.enter_context(
                    Host(spec, limits, order["launch"] == "fresh", log)
                )
                outcome = host.run(run)
            row = {
                "key": key,
                **names,
                "task": name,
                "method": order["method"],
                **asdict(outcome),
                "launch": order["launch"],
                "kind": task_set.kind,
                "variant": shown,
                **task.tags,
            }
            rows.append(row | _files(run, outcome, log if host and host.load_failure else run.log))
            if outcome.status == "ok":
                note_run(rows[-1], folder)
    write_rows(rows, output)


def _with_progress(runs: list[Item], title: str) -> Iterator[Item]:
    """Plain lines, since jobs share a terminal or write to a cluster's log."""
    last = time.monotonic()
    for done, run in enumerate(runs):
        if time.monotonic() - last > PROGRESS_EVERY_S:
            print(f"{title}: {done:,} of {len(runs):,} runs done", file=sys.stderr)
            last = time.monotonic()
        yield run


def _rejecting(spec: MethodSpec, task: Task) -> dict[str, bool]:
    return {"reject": True} if task.reject and "reject" in spec.params else {}


def _reusable_rows(folder: Path, outdir: Path, limits: Limits) -> dict[str, Row]:
    return {
        row["key"]: row
        for row in noted_runs(folder)
        if not overrun(limits, row["wall_s"], row["peak_mb"])
        and (outdir / row["predictions"]).is_file()
    }


def _files(run: Run, outcome: Outcome, log: Path) -> dict[str, str]:
    files = {"predictions": run.predictions} if outcome.status == "ok" else {}
    if log.is_file() and (log.stat().st_size or outcome.status != "ok"):
        files["log"] = log
    else:
        log.unlink(missing_ok=True)
    return {column: str(path.relative_to(run.outdir)) for column, path in files.items()}
