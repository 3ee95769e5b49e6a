"""What the Snakefile reads. All that we use of Snakemake's inner parts is here."""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from annobench.bench.config.load import load_study
from annobench.bench.plan.jobs import Job, Plan
from annobench.bench.plan.journal import forget_runs
from annobench.bench.plan.manifest import results_jobs
from annobench.bench.plan.orders import AnalysisOrder, PredictOrder
from annobench.bench.plan.outdir import claim
from annobench.bench.plan.progress import PLANNED, RETRY_FAILED, STARTED, announce, start_progress
from annobench.bench.plan.resources import Requests
from annobench.bench.plan.staleness import is_stale
from annobench.errors import InputError
from annobench.project import PACKAGE
from annobench.support.config_files import read_config
from annobench.support.lifetime import ONE_THREAD, die_with_parent

_START_UP_RUNS = 3  # a job's start takes about as long as this many runs
# The modules that the warm process imports, if several jobs would.
_SHARED = [
    *("bench.tasks.build", "bench.runner.attempt"),
    *("bench.simulate.pair", "io.load", "methods.estimator", "methods.steps.neighbours"),
    *("methods.steps.markers", "methods.steps.ranks", "methods.steps.variable_genes"),
    *("methods.steps.pca", "methods.steps.louvain"),
]


@contextmanager
def _exit_with_message() -> Iterator[None]:
    """A user's mistake ends Snakemake with its message alone."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(str(error))


def _start_warm_process(jobs: list[Job]) -> None:
    """See stages/warm.py. Jobs can connect at once, and wait while it imports."""
    users = Counter(path for job in jobs for path in job.order.sources)
    modules = [name for name in _SHARED if users[f"{PACKAGE}/{name.replace('.', '/')}.py"] > 1]
    command = [sys.executable, "-P", "-m", "annobench.bench.stages.warm"]
    os.environ["ANNOBENCH_WARM"] = address = f"annobench-{secrets.token_hex()}"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{address}")
        listener.listen(socket.SOMAXCONN)
        subprocess.Popen(
            [*command, str(listener.fileno()), *modules],
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            preexec_fn=die_with_parent,
        )


class Rules:
    """Gives each rule its inputs, order and resources. `stage` is the rule's name."""

    @_exit_with_message()
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        for path in workflow.overwrite_configfiles or []:
            read_config(Path(path))  # Snakemake has read it, but lets a repeated key pass
        self._workflow = workflow
        self.plan = plan = Plan(load_study(config)).checked()
        self._jobs: dict[str, Mapping[str, Job]] = {
            "dataset": plan.datasets,
            "tasks": plan.tasks,
            "predict": plan.predictions,
            "analysis": plan.analyses,
            **{name: {"": job} for name, job in results_jobs(plan, workflow.configfiles).items()},
        }
        self._checked: dict[Path, bool] = {}
        # This Python, so that the environment need not be activated. Its path stays out of the
        # commands, or Snakemake would rerun them when it moves.
        os.environ.update(ANNOBENCH_PYTHON=sys.executable)
        announce(PLANNED, plan.outdir)

    def job(self, stage: str, wildcards: Any) -> Job:
        key = wildcards.get("key", "")
        if key not in self._jobs[stage]:
            sys.exit(f"{key} is no job of this study. Was a file edited during the run? Run again.")
        return self._jobs[stage][key]

    def inputs(self, stage: str) -> Callable:
        """Also tells Snakemake to run the job if its output is stale."""

        @_exit_with_message()
        def of(wildcards: Any) -> list[Path]:
            job = self.job(stage, wildcards)
            if self._workflow.is_main_process and job.output not in self._checked:
                self._checked[job.output] = is_stale(job, RETRY_FAILED in os.environ)
            if self._checked.get(job.output):
                self._workflow.dag.forcefiles.add(str(job.output))
            return job.inputs

        return lambda wildcards: of(wildcards)

    def order(self, stage: str) -> Callable:
        # Snakemake reruns a job whose params changed, unless their function takes `input`. An
        # order also holds paths and hashes that may change freely, so `is_stale` decides instead.
        return lambda wildcards, input: self.job(stage, wildcards).json

    def request(self, stage: str, resource: str) -> Callable:
        # A function that takes `input` is called again once the inputs exist and can be measured.
        return lambda wildcards, input, attempt: Requests(self.plan).request(
            self.job(stage, wildcards), attempt
        )[resource]

    def threads(self, wildcards: Any) -> int:
        """A timed job takes every local core, so that nothing runs beside it."""
        job = self.job("predict", wildcards)
        is_whole = job.alone and self._workflow.local_exec
        return self._workflow.cores if is_whole else job.order.spec.threads

    def threads_of_method(self, wildcards: Any, input: Any, threads: int) -> int:
        """It takes `input` for the reason that `order` does."""
        return min(threads, self.job("predict", wildcards).order.spec.threads)

    def gpus(self, wildcards: Any) -> int | None:
        return self.job("predict", wildcards).order.spec.gpus or None

    def slurm_extra(self, wildcards: Any, input: Any, attempt: int, threads: int) -> str | None:
        """Adds --exclusive for a timed job to the site's default, which a rule's value replaces."""
        site = self._workflow.resource_settings._parsed_default_resources.get("slurm_extra")
        given = {"input": input, "attempt": attempt, "threads": threads, "rulename": "predict"}
        given["async_run"] = self._workflow.async_run
        words = [site.evaluate(wildcards, **given).value] if site is not None else []
        words += ["--exclusive"] * self.job("predict", wildcards).alone
        return " ".join(str(word).strip("'\"") for word in words if word) or None

    @_exit_with_message()
    def start(self) -> None:
        """Called when Snakemake has found work to do, before its first job."""
        atexit.register(claim(self.plan.outdir).release)
        ours = {str(job.output): job for stage in self._jobs.values() for job in stage.values()}
        dag = self._workflow.dag

        def among(jobs: Any) -> list[Job]:
            return [ours[file] for one in jobs for file in map(str, one.output) if file in ours]

        forced = [job for job in dag.needrun_jobs() if self._is_forced_by_the_user(job)]
        for job in among(dag.bfs(dag.depending, *forced)):
            if isinstance(job.order, PredictOrder):
                forget_runs(job.output.parent)
            elif isinstance(job.order, AnalysisOrder):
                shutil.rmtree(job.order.memo, ignore_errors=True)
        work = {
            str(job.output): _START_UP_RUNS + job.tasks * job.runs_per_task
            for job in among(dag.needrun_jobs())
        }
        start_progress(self.plan.outdir, work)
        announce(STARTED, self.plan.outdir)
        self._handle_signals()
        if self._workflow.local_exec:
            # Under a rate limit, each finished job leaves a timer that wakes the scheduler every
            # second for good, so a study's cost grows with the square of its jobs.
            self._workflow.scheduler.job_rate_limiter = None
        if self._workflow.local_exec and sys.platform == "linux":
            _start_warm_process(among(dag.needrun_jobs()))

    def _is_forced_by_the_user(self, job: Any) -> bool:
        settings = self._workflow.dag_settings
        named = {os.path.normpath(one) for one in settings.forcerun}
        if settings.forcetargets and job in self._workflow.dag.targetjobs:
            return True
        return settings.forceall or not named.isdisjoint([job.rule.name, *map(str, job.output)])

    def _handle_signals(self) -> None:
        """Snakemake can deadlock on SIGTERM, and on SIGINT it waits for its local jobs."""
        is_local = self._workflow.local_exec

        def end_local_jobs() -> None:
            while True:  # the scheduler may still start one
                for child in psutil.Process().children():
                    with suppress(psutil.Error):
                        child.terminate()
                time.sleep(0.2)

        def interrupt(*_: object) -> None:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C comes again by `annobench run`
            if is_local:
                threading.Thread(target=end_local_jobs, daemon=True).start()
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, interrupt)
        # Local jobs end with this process, and a cluster's are cancelled as on Ctrl-C.
        signal.signal(signal.SIGTERM, signal.SIG_DFL if is_local else interrupt)
