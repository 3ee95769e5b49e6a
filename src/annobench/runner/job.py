"""Runs one method on a set of tasks. Whatever the method does, each run becomes a row."""

from contextlib import ExitStack
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from annobench.config.methods import MethodSpec
from annobench.config.study import Limits
from annobench.experiments.task import Task, TaskSet
from annobench.naming import digest, slug
from annobench.runner.host import Host
from annobench.runner.processes import overrun
from annobench.runner.rows import Row, read_rows, unfinished, write_rows
from annobench.runner.run import Outcome, Run


def run_job(order: dict[str, Any], output: Path, log: Path) -> None:
    """Keeps the runs of an interrupted job, and those that a change of limits leaves valid."""
    outdir, spec, limits = (
        Path(order["outdir"]),
        MethodSpec(**order["spec"]),
        Limits(**order["limits"]),
    )
    task_set = TaskSet.read(outdir / order["tasks"])
    folder = output.parent
    earlier = _reusable_rows(folder, outdir, limits)
    rows, host = [], None
    with ExitStack() as stack:
        for task, variant in product(task_set.tasks, variants(spec, order["sweep"])):
            shown = ", ".join(f"{name}={value}" for name, value in variant.items())
            name = f"{task.name}, {shown}" if shown else task.name
            key = digest(order["fingerprint"], order["launch"], vars(task), variant)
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
                "experiment": task_set.experiment,
                "dataset": task_set.source,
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
                write_rows(
                    [*(earlier | {one["key"]: one for one in rows}).values()], unfinished(output)
                )
    write_rows(rows, output)
    unfinished(output).unlink(missing_ok=True)


def variants(spec: MethodSpec, sweep: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every combination of the swept parameters that the method has."""
    swept = {name: values for name, values in sweep.items() if name in spec.params}
    return [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]


def _rejecting(spec: MethodSpec, task: Task) -> dict[str, bool]:
    return {"reject": True} if task.reject and "reject" in spec.params else {}


def _reusable_rows(folder: Path, outdir: Path, limits: Limits) -> dict[str, Row]:
    return {
        row["key"]: row
        for path in sorted(folder.glob("[!.]*.json"))
        for row in read_rows(path)
        if row["status"] == "ok"
        and not overrun(limits, row["wall_s"], row["peak_mb"])
        and (outdir / row["predictions"]).is_file()
    }


def _files(run: Run, outcome: Outcome, log: Path) -> dict[str, str]:
    files = {"predictions": run.predictions} if outcome.status == "ok" else {}
    if log.is_file() and (log.stat().st_size or outcome.status != "ok"):
        files["log"] = log
    else:
        log.unlink(missing_ok=True)
    return {column: str(path.relative_to(run.outdir)) for column, path in files.items()}
