"""Writes the tasks of one experiment on one dataset, pair or simulation, into a folder."""

import json
from pathlib import Path

from annobench.config.tasks_order import TasksOrder
from annobench.tasks.build import build_tasks


def run(argument: str, output: Path, log: Path) -> None:
    order = json.loads(argument)
    outdir = Path(order.pop("outdir"))
    build_tasks(TasksOrder(**order), outdir, output.relative_to(outdir)).write(output)
