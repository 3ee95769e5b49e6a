"""One run of one method on one task: what is asked, and what came of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annobench.bench.tasks.task import Task
from annobench.errors import NotApplicableError, NotInstalledError
from annobench.methods.record import MethodSpec

LONGEST_REASON = 400


@dataclass(frozen=True)
class Run:
    spec: MethodSpec
    task: Task
    params: dict[str, Any]  # beyond the record's
    outdir: Path
    cache: Path
    predictions: Path
    log: Path
    draw: int = 1


@dataclass(frozen=True)
class Outcome:
    status: str
    reason: str = ""
    method_s: float | None = None
    wall_s: float | None = None
    peak_mb: float | None = None
    method_mb: float | None = None  # what the method took beyond its libraries and input


def outcome_of(error: BaseException) -> Outcome:
    message = " ".join(str(error).split())[:LONGEST_REASON]
    if isinstance(error, NotApplicableError):
        return Outcome("not_applicable", message)
    if isinstance(error, NotInstalledError | ModuleNotFoundError):
        return Outcome("not_installed", message)
    status = "out_of_memory" if isinstance(error, MemoryError) else "failed"
    return Outcome(status, f"{type(error).__name__}: {message}")
