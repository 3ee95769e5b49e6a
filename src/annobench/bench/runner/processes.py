"""Watching, limiting and ending a tree of processes."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

MB = 2**20
SAMPLE_S = 0.05


class Limits(Protocol):
    """The config's, which a run's own process has no need to import."""

    timeout_s: float
    memory_mb: float


@dataclass(frozen=True)
class Usage:
    wall_s: float
    peak_mb: float  # as sampled
    overrun: tuple[str, str] | None  # the status and reason, if a limit was passed


def watch_tree(pid: int, limits: Limits, finishes: Callable[[float], bool], start: float) -> Usage:
    """Samples a process and all that it started, until it passes a limit or finishes.

    `finishes(seconds)` waits that long for it. Sampling works wherever psutil does. A limit on
    address space would not: macOS ignores it, and Linux counts what BLAS and R never touch.
    """
    pids: list[int] = []
    tree: list[psutil.Process] = []
    peak, pause = 0.0, SAMPLE_S
    while not finishes(pause):
        now = time.monotonic()
        if pids != (pids := psutil.pids()):
            tree = tree_of(pid)
        peak = max(peak, _resident_mb(tree))
        if passed := overrun(limits, now - start, peak):
            return Usage(now - start, peak, passed)
        pause = max(SAMPLE_S, 20 * (time.monotonic() - now))
    return Usage(time.monotonic() - start, peak, None)


def tree_of(pid: int) -> list[psutil.Process]:
    """The process and its descendants or, for this process, those alone."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return [root] * (pid != os.getpid()) + root.children(recursive=True)
    return []


def overrun(limits: Limits, wall_s: float, peak_mb: float) -> tuple[str, str] | None:
    if peak_mb > limits.memory_mb:
        return "out_of_memory", f"passed limits.memory_mb ({limits.memory_mb:g} MB)"
    if wall_s > limits.timeout_s:
        return "timeout", f"passed limits.timeout_s ({limits.timeout_s:g} s)"
    return None


def _resident_mb(tree: list[psutil.Process]) -> float:
    total = 0
    for position, process in enumerate(tree):
        with suppress(psutil.Error):
            # A forked worker shares its parent's pages, so only its own are added.
            total += process.memory_full_info().uss if position else process.memory_info().rss
    return total / MB


def own_peak_mb() -> float:
    """The kernel's high-water mark of this process, or of a finished child if that is higher."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    if sys.platform == "darwin":
        return max(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, children) / MB
    # On Linux, our own ru_maxrss can carry over the parent's peak.
    status = Path("/proc/self/status").read_text()
    return max(int(status.partition("VmHWM:")[2].split()[0]), children) / 1024


def restart_peak_mb() -> float:
    """On Linux, lowers the high-water mark to what is resident now. Gives the mark."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
    return own_peak_mb()


def describe_exit(code: int | None) -> str:
    if code is not None and code < 0:
        cause = "; the system may have run out of memory" if -code == signal.SIGKILL else ""
        return f"ended by {signal.Signals(-code).name} ({signal.strsignal(-code)}){cause}"
    return f"exited with code {code} before it gave an answer"
