"""Makes or opens each of a job's cases once, and runs all the job's methods on its tasks."""

import shutil
import time
from contextlib import ExitStack
from pathlib import Path

from annobench.bench.plan.orders import PredictOrder
from annobench.bench.plan.progress import note_progress
from annobench.bench.plan.records import write_records
from annobench.bench.runner.job import Runner
from annobench.bench.tasks.build import OpenCase
from annobench.bench.tasks.task import sizes_of
from annobench.support.files import SCRATCH_PREFIX
from annobench.support.lifetime import keep_freed_memory

ORDER = PredictOrder


def run(order: PredictOrder, output: Path, log: Path) -> None:
    scratch, noticed, drawn = Path("work", f"{SCRATCH_PREFIX}{output.stem}"), list[dict](), {}
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, order.outdir / scratch, ignore_errors=True)
        runner = Runner(order, log, stack)
        keep_freed_memory()  # after the hosts have forked, so that no method is measured with it
        for given in order.cases:
            start = time.perf_counter()
            case = OpenCase(given, order.outdir, scratch)
            if given.draw:
                drawn[str(Path(given.query).parent)] = sizes_of(case.store[given.query].about)
                with log.open("a") as stream:
                    print(f"Drew {given.name} in {time.perf_counter() - start:.2f} s", file=stream)
            for experiment in order.experiments:
                tasks = case.tasks(experiment.tasks)
                for share in runner.run_all(experiment.methods, tasks):
                    done = (len(noticed) + share) / len(order.cases) / len(order.experiments)
                    note_progress(order.outdir, output, 0.99 * done)
                noticed.append(tasks.noticed())
            del case, tasks
    order.check_sources()
    runner.note_failures()
    write_records(runner.records, output, tasks=noticed, drawn=drawn)
