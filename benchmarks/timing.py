"""The time and memory of a whole command, start-up included."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annobench.support.lifetime import THREAD_VARIABLES

ANNOBENCH = str(Path(sys.executable).with_name("annobench"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float


def measure(
    words: Sequence[object], *, repeats: int = 3, threads: int = 1, out: Path | None = None
) -> Cost:
    """The median of each figure. `out` is removed before each run."""
    runs, variables = [], os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    # Through `time`, since a child of this process would inherit its peak.
    command = ["/usr/bin/time", "-f", "%U %S %M", *map(str, words)]
    for _ in range(repeats):
        if out:
            out.unlink(missing_ok=True)
        start = time.perf_counter()
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(done.stderr)
        user, system, peak_kb = map(float, done.stderr.split()[-3:])
        runs.append((seconds, user + system, peak_kb / 1e6))
    return Cost(*np.median(runs, axis=0))
