"""Makes the tasks of an experiment in which that is costly, and keeps them in a folder."""

import os
from dataclasses import asdict
from pathlib import Path

from annobench.bench.plan.orders import BuildOrder
from annobench.bench.plan.receipts import seal
from annobench.bench.tasks.build import OpenCase
from annobench.bench.tasks.task import TASKS_FILE
from annobench.support.files import write_json

ORDER = BuildOrder


def run(order: BuildOrder, output: Path, log: Path) -> None:
    # Nothing here is measured, so R may start with a heap that spares it a quarter of its time.
    os.environ.update({"R_VSIZE": "1G", "R_NSIZE": "10M"} | dict(os.environ))
    kept = {}
    for case in order.cases:
        made = OpenCase(case, order.outdir, output.relative_to(order.outdir)).tasks(order.tasks)
        kept[case.name] = {"tasks": [*map(asdict, made.tasks)], "notes": made.notes}
        del made
    write_json(kept, output / TASKS_FILE)
    order.check_sources()
    seal(output, order.cache)
