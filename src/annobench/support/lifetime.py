"""Our processes' threads, and the ties by which no process outlives the one that started it.

As a script, this is the guard that `tied_program` puts between us and a program.
"""

import ctypes
import json
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
    *("RAYON_NUM_THREADS", "RCPP_PARALLEL_NUM_THREADS", "R_DATATABLE_NUM_THREADS", "MC_CORES"),
)
ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")
NOT_STARTED = 127  # the guard's exit code, as a shell's, for a program that can't be started
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_POLL_S = 0.01


def adopt_orphans() -> None:
    """On Linux, a descendant that detaches stays ours to measure and to end."""
    _prctl(_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def kill_descendants() -> None:
    import psutil  # late, since every job of a study imports this module

    while tree := psutil.Process().children(recursive=True):
        for process in tree:
            with suppress(psutil.Error):
                process.kill()
        if psutil.wait_procs(tree, timeout=5)[1]:
            return


@contextmanager
def tied_program(
    words: list[str], variables: Mapping[str, str], scratch: Path | None = None
) -> Iterator[subprocess.Popen[str]]:
    """Starts a program, whose `stdout` has its errors too. Read that to its end within the block.

    The program and all that it starts end with the block, or with this process however it ends.
    If the program is cut short in that way, the folder `scratch` is removed.
    """
    with subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,  # so that a signal to our group leaves the guard to clear up
    ) as guard:
        assert guard.stdin
        request = [words, dict(variables), scratch]
        print(json.dumps(request, default=str), file=guard.stdin, flush=True)
        yield guard


def _guard() -> int:
    """Its standard input closes when the process that started it ends."""
    words, variables, scratch = json.loads(sys.stdin.readline())
    adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        program = subprocess.Popen(words, env=variables, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"it can't be started: {error.strerror}")
        return NOT_STARTED
    code = None
    try:
        while (code := program.poll()) is None:
            if select.select([sys.stdin], [], [], _POLL_S)[0]:
                return 1
    finally:
        kill_descendants()
        if scratch and code is None:
            shutil.rmtree(scratch, ignore_errors=True)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(_guard())
