"""What the Snakefile reads: each rule's inputs and resources, and what to do before the first job.

Snakemake does not see into imported modules, R files or a method's weights. So each job has its
order as an input, and that file is newer than the job's output only if the output is stale.
"""

import atexit
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from annobench.bench.config.load import load_study
from annobench.bench.plan.command_line import CommandLine
from annobench.bench.plan.jobs import Job, Plan
from annobench.bench.plan.manifest import results_jobs
from annobench.bench.plan.orders import AnalysisOrder, PredictOrder
from annobench.bench.plan.outdir import claim
from annobench.bench.plan.progress import PLANNED, RETRY_FAILED, STARTED, announce, start_progress
from annobench.bench.plan.resources import request
from annobench.bench.plan.staleness import is_stale
from annobench.errors import InputError
from annobench.support.config_files import read_config
from annobench.support.files import atomic
from annobench.support.naming import digest

ORDERS = Path(".snakemake/annobench")  # not in the outdir, which a dry run leaves as it is
_START_UP_RUNS = 8  # a job's start takes about as long as this many runs


@contextmanager
def _exit_with_message() -> Iterator[None]:
    """A user's mistake ends Snakemake with its message alone."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(str(error))


class Rules:
    """`stage` is a rule's name; the rule `timed` is the stage `predict` too."""

    @_exit_with_message()
    def __init__(self, config: Mapping[str, Any], words: list[str]) -> None:
        self.asked = CommandLine(words)
        for path in self.asked.configfiles:
            read_config(Path(path))  # Snakemake has read it, but lets a repeated key pass
        self.plan = plan = Plan(load_study(config)).checked()
        results = results_jobs(plan, self.asked.configfiles)
        self.jobs = plan.stages | {stage: {"": job} for stage, job in results.items()}
        self._by_output = {
            job.output: (stage, job) for stage, jobs in self.jobs.items() for job in jobs.values()
        }
        # Snakemake lists a folder once, so all orders must exist before it asks for the first.
        ORDERS.mkdir(parents=True, exist_ok=True)
        for _, job in self._by_output.values():
            _order_path(job).open("a").close()
        self._is_forced = cache(self._find_forced)
        self._is_due: dict[Path, bool] = {}  # of the jobs that the targets need
        # This Python, so that the environment need not be activated. Its path stays out of the
        # commands, or Snakemake would rerun them when it moves.
        os.environ.update(ANNOBENCH_PYTHON=sys.executable)
        announce(PLANNED, plan.outdir)

    def job(self, stage: str, wildcards: Any) -> Job:
        key = wildcards.get("key", "")
        if key not in self.jobs[stage]:
            sys.exit(f"{key} is no job of this study. Was a file edited during the run? Run again.")
        return self.jobs[stage][key]

    @_exit_with_message()
    def order_file(self, job: Job) -> tuple[str, bool]:
        """Writes the job's order. Also tells whether the job has to run."""
        path = _order_path(job)
        if job.output not in self._is_due:
            is_due = self._is_forced(job.output) or is_stale(job, RETRY_FAILED in os.environ)
            self._is_due[job.output] = is_due
            with atomic(path) as partial:
                # Snakemake passes over a newer input that has the content it had before.
                partial.write_text(job.json(written=time.time()))
            if is_due and job.output.exists():
                # A copy from another machine can be dated ahead. The job sets this back.
                newer = max(time.time(), job.output.stat().st_mtime + 2)
                os.utime(path, (newer, newer))
        return str(path), self._is_due[job.output]

    def request(self, stage: str, resource: str) -> Callable:
        # A function that takes `input` is called again once the inputs exist and can be measured.
        return lambda wildcards, input, attempt: request(
            self.plan, self.job(stage, wildcards), attempt
        )[resource]

    @_exit_with_message()
    def start(self) -> None:
        """Called when Snakemake has found work to do, before its first job."""
        atexit.register(claim(self.plan.outdir).release)
        work: dict[str, float] = {}
        for output, (_, job) in self._by_output.items():
            if output not in self._is_due:
                continue
            if self._is_forced(output):
                _forget(job)
            if self._is_due[output] or any(str(needed) in work for needed in job.inputs):
                work[str(output)] = _START_UP_RUNS + job.work
        start_progress(self.plan.outdir, work)
        announce(STARTED, self.plan.outdir)

    def _find_forced(self, output: Path) -> bool:
        stage, job = self._by_output[output]
        names = [stage, str(output), *["timed"] * output.name.endswith(".timed.json")]
        return self.asked.forces(names) or any(map(self._is_forced, job.inputs))


def _order_path(job: Job) -> Path:
    """It stays while the job does, and a dry run of another config replaces no order."""
    return ORDERS / f"{digest(job.output, job.order.model_dump(include={'key', 'text'}))}.json"


def _forget(job: Job) -> None:
    """A job that runs again reuses what it did before, but not if the user forced it."""
    if isinstance(job.order, PredictOrder):
        for method in job.order.methods:
            (job.order.outdir / method.journal).unlink(missing_ok=True)
    elif isinstance(job.order, AnalysisOrder):
        shutil.rmtree(job.order.memo, ignore_errors=True)
