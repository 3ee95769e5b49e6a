"""A process that loads a method once, then starts and watches a child for each run.

It has a session of its own, so it outlives a killed workflow just long enough to end the method.
"""

import errno
import faulthandler
import gc
import multiprocessing
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Self

from annobench.bench.plan.orders import PredictOrder
from annobench.bench.runner import processes
from annobench.bench.runner.run import Outcome, Run, outcome_of
from annobench.bench.runner.trace import TRACE_FILE, TRACE_VARIABLE, start_trace
from annobench.bench.runner.watch import Use, traced
from annobench.errors import NotInstalledError
from annobench.methods.environments import ready
from annobench.methods.record import MethodSpec
from annobench.support.lifetime import (
    THREAD_VARIABLES,
    adopt_orphans,
    die_with_parent,
    kill_descendants,
)

LOADING_S = 60  # beyond the limit on a run, for start-up and a first compilation
_FORK = multiprocessing.get_context("fork")


class Host:
    """`with Host(...) as host: host.run(run)`. If the method won't load, every run says why."""

    def __init__(self, order: PredictOrder, threads: int, log: Path) -> None:
        self._limits, self._cache, self._threads = order.limits, order.cache, threads
        self._spec, fresh = order.spec, order.launch == "fresh"
        self._scratch = tempfile.TemporaryDirectory(prefix="annobench-", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)
        self._connection, theirs = _FORK.Pipe()
        self._process = _FORK.Process(target=self._serve, args=(theirs, order.spec, fresh, log))
        self.load_failure: Outcome | None = None

    def __enter__(self) -> Self:
        try:  # before any clock starts
            for spec in (self._spec, *self._spec.members.values()):
                if spec.env:
                    ready(spec.env, self._cache)
        except NotInstalledError as error:
            self.load_failure = outcome_of(error)
            return self
        self._process.start()
        limits = self._limits.model_copy(update={"timeout_s": self._limits.timeout_s + LOADING_S})
        usage = processes.watch_children(limits, self._has_answered, time.monotonic())
        if usage.overrun:
            self.load_failure = Outcome(usage.overrun[0], f"{usage.overrun[1]} while loading")
            return self
        try:
            self.load_failure = self._receive()
        except ChildProcessError as error:
            self.load_failure = Outcome("failed", f"while loading, {error}")
        return self

    def __exit__(self, *_: object) -> None:
        kill_descendants()
        self._scratch.cleanup()

    def run(self, run: Run) -> Outcome:
        outcome = self.load_failure
        if outcome is None:
            self._connection.send(run)
            outcome = self._receive()
        if isinstance(outcome, Exception):
            raise outcome
        if outcome.status == "failed":
            # A full disk shows in many ways, and is never to be stored as the method's failure.
            for folder in (self.scratch, run.outdir):
                if shutil.disk_usage(folder).free < processes.MB:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
        return outcome

    def uses(self) -> list[Use]:
        """The files that were used in loading the method, and in every run so far."""
        return traced(self.scratch / TRACE_FILE)

    def _receive(self) -> Any:
        while not self._has_answered():
            self._connection.poll(1)
        with suppress(EOFError):
            if self._connection.poll():
                return self._connection.recv()
        self._process.join()
        raise ChildProcessError(f"the process {processes.describe_exit(self._process.exitcode)}")

    def _has_answered(self) -> bool:
        return self._connection.poll() or not self._process.is_alive()

    def _serve(self, connection: Connection, spec: MethodSpec, fresh: bool, log: Path) -> None:
        self._connection.close()
        os.setsid()
        threads = dict.fromkeys(THREAD_VARIABLES, str(self._threads))
        os.environ.update(threads, TMPDIR=self._scratch.name)
        tempfile.tempdir = None
        adopt_orphans()
        _send_output_to(log)
        # Imports make no garbage, and collecting in a child would copy the pages that it shares.
        gc.disable()
        try:
            with self._ending_with_the_job(connection):
                # Before a fresh launch too, so that no timed run has to compile kernels.
                import annobench.bench.runner.attempt  # noqa: F401
                from annobench.methods.loading import load_method

                start_trace(self.scratch / TRACE_FILE)
                function = load_method(spec, self._cache)
        except Exception as error:
            traceback.print_exc()
            connection.send(outcome_of(error))
            return
        gc.freeze()
        gc.enable()
        try:
            with suppress(EOFError, ConnectionError):
                connection.send(None)
                while True:
                    run = connection.recv()
                    connection.send(self._supervise(run, None if fresh else function, connection))
        finally:
            self.__exit__()

    @contextmanager
    def _ending_with_the_job(self, connection: Connection) -> Iterator[None]:
        """A thread watches while this one is busy, and is gone before the first fork."""
        finished, finish = _FORK.Pipe(duplex=False)

        def watch() -> None:
            if connection in wait([connection, finished]):
                self.__exit__()
                os._exit(1)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            finish.send(None)
            watcher.join()

    def _supervise(
        self, run: Run, function: Callable | None, connection: Connection
    ) -> Outcome | Exception:
        report = self.scratch / "report"
        report.unlink(missing_ok=True)
        child = _FORK.Process(target=_start, args=(run, function, report, connection))
        start = time.monotonic()
        child.start()
        if function is None:
            wait([child.sentinel])  # closes on exec; until then the child's memory is the host's
        # Nothing is sent during a run, so a readable connection means that the job has gone.
        usage = processes.watch_children(
            self._limits,
            lambda: not child.is_alive() or report.exists() or connection.poll(),
            start,
        )
        child.kill()
        child.join()
        kill_descendants()
        if report.exists():
            outcome = pickle.loads(report.read_bytes())
        else:
            outcome = Outcome("failed", processes.describe_exit(child.exitcode))
        if isinstance(outcome, Exception):
            return outcome
        peak = max(usage.peak_mb, outcome.peak_mb or 0)
        if passed := usage.overrun or processes.overrun(self._limits, usage.wall_s, peak):
            outcome = Outcome(*passed)
        return replace(outcome, wall_s=usage.wall_s, peak_mb=peak)


def _start(run: Run, function: Callable | None, report: Path, connection: Connection) -> None:
    connection.close()
    die_with_parent()
    _send_output_to(run.log)
    if function is None:
        request = report.with_name("request")
        request.write_bytes(pickle.dumps(run))
        command = [sys.executable, "-P", "-m", "annobench.bench.runner.attempt", request, report]
        del os.environ[TRACE_VARIABLE]  # it starts its trace itself, after its imports
        os.execv(sys.executable, list(map(str, command)))
    from annobench.bench.runner.attempt import attempt

    attempt(run, function, report)


def _send_output_to(log: Path) -> None:
    """At the level of file descriptors, which R and compiled code write to as well."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as stream:
        for descriptor in (1, 2):
            os.dup2(stream.fileno(), descriptor)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, closefd=False, errors="replace")
    faulthandler.enable()
