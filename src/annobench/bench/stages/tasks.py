"""Writes the tasks of one experiment on one dataset, pair or simulation, into a folder."""

from pathlib import Path

from annobench.bench.plan.orders import BuildOrder
from annobench.bench.plan.receipts import seal
from annobench.bench.tasks.build import build_tasks

ORDER = BuildOrder


def run(order: BuildOrder, output: Path, log: Path) -> None:
    build_tasks(order.tasks, order.outdir, output.relative_to(order.outdir)).write(output)
    order.check_sources()
    seal(output, order.cache)
