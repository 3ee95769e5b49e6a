"""Runs Snakemake on the packaged workflow, with one progress display in place of its output."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from tqdm import tqdm

from annobench.bench.plan.progress import PLANNED, RETRY_FAILED, STARTED, WATCHED, Progress
from annobench.project import SNAKEFILE
from annobench.support.caches import snakemake_environment
from annobench.support.lifetime import die_with_parent

LOG_FILE = "logs/snakemake.log"
LAST_LINES = 15
_BAR = "{percentage:3.0f}% |{bar}| {desc}, {elapsed} gone, about {remaining} left"
_PLAIN_LINE = "{percentage:.0f}%: {desc}, {elapsed} gone, about {remaining} left\n"
_PLAIN_EVERY_S = 60
_STOPPING_S = 45


def launch(options: list[str], *, retry_failed: bool = False, verbose: bool = False) -> int:
    """Gives Snakemake's exit code. With `verbose`, its own output is shown too."""
    # Snakemake's lock outlives a killed run; the workflow takes one of its own, which does not.
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE), "--nolock"]
    environment = os.environ | snakemake_environment() | {WATCHED: "1"}
    environment |= {RETRY_FAILED: "1"} if retry_failed else {}
    child = subprocess.Popen(
        [*command, "--rerun-incomplete", *options],
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        preexec_fn=die_with_parent,
    )
    output = _Output(verbose)
    reader = threading.Thread(target=output.read, args=[child.stderr], daemon=True)
    reader.start()
    with _passing_signals_to(child) as received:
        while reader.is_alive() and child.poll() is None and not output.progress:
            reader.join(0.05)
        if output.progress:
            _display(output.progress, child, hidden=verbose)
        code = child.wait()
    reader.join(5)
    ending = ["Stopped. The same command goes on from here."] if received else output.ending(code)
    print(*ending, sep="\n", end="\n" * bool(ending), file=sys.stderr)
    return 128 + received[0] if received else code


@contextmanager
def _passing_signals_to(child: subprocess.Popen) -> Iterator[list[int]]:
    received: list[int] = []

    def pass_on(number: int, _: object) -> None:
        if not received:
            threading.Thread(target=_stop, args=[child], daemon=True).start()
        received.append(number)

    is_main = threading.current_thread() is threading.main_thread()
    before = {
        one: signal.signal(one, pass_on) for one in (signal.SIGINT, signal.SIGTERM) if is_main
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _stop(snakemake: subprocess.Popen) -> None:
    """When interrupted, Snakemake cancels a cluster's jobs but waits for those on this machine."""
    snakemake.send_signal(signal.SIGINT)
    deadline = time.monotonic() + _STOPPING_S
    while snakemake.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):
            for job in psutil.Process(snakemake.pid).children():
                if "annobench.bench.stages" in job.cmdline():
                    job.terminate()
        time.sleep(0.2)
    snakemake.kill()


def _display(progress: Progress, child: subprocess.Popen, hidden: bool) -> None:
    is_terminal = sys.stderr.isatty()
    next_line = _PLAIN_EVERY_S
    with tqdm(
        total=1, bar_format=_BAR, smoothing=0, leave=False, disable=hidden or not is_terminal
    ) as bar:
        started = time.monotonic()
        while child.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.5)
            progress.update()
            bar.n = progress.share_done
            bar.set_description_str(progress.jobs)
            gone = time.monotonic() - started
            if not (hidden or is_terminal) and gone > next_line:
                next_line += _PLAIN_EVERY_S
                line = tqdm.format_meter(
                    bar.n, 1, gone, prefix=progress.jobs, bar_format=_PLAIN_LINE
                )
                print(line, end="", file=sys.stderr)


class _Output:
    """Snakemake's lines. They go to a log once it has started, and so owns the outdir."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._lines: list[str] = []
        self._outdir: Path | None = None
        self.progress: Progress | None = None

    def read(self, stream: Iterable[str]) -> None:
        logged = 0
        for line in stream:
            if line.startswith((PLANNED, STARTED)):
                self._outdir = Path(line.removeprefix(PLANNED).removeprefix(STARTED).rstrip("\n"))
                self.progress = (
                    Progress(self._outdir) if line.startswith(STARTED) else self.progress
                )
                continue
            self._lines.append(line.rstrip("\n"))
            if self._verbose:
                sys.stderr.write(line)
            if self.progress and self._outdir:
                mode = "a" if logged else "w"
                with suppress(OSError), (self._outdir / LOG_FILE).open(mode) as log:
                    log.writelines(f"{one}\n" for one in self._lines[logged:])
                logged = len(self._lines)

    def ending(self, code: int) -> list[str]:
        if self._verbose:
            return []
        if not (self.progress and self._outdir):
            is_done = not code and any(one.startswith("Nothing to be done") for one in self._lines)
            if is_done and self._outdir and (report := self._outdir / "report.html").exists():
                return ["Nothing to be done.", f"Report: {report}"]
            return self._lines
        self.progress.update()
        said = list(dict.fromkeys(self.progress.said))
        if not code:
            return said
        if not any(text.startswith("Error") for text in said):
            errors = [line for line in self._lines if line.startswith("Error: ")]
            said += list(dict.fromkeys(errors)) or self._lines[-LAST_LINES:]
        return [*said, f"Snakemake's output: {self._outdir / LOG_FILE}"]
