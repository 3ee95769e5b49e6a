"""Our processes' threads, and the ties by which no process outlives the one that started it."""

import ctypes
import os
import platform
import signal
import sys
from contextlib import suppress

THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
    *("RAYON_NUM_THREADS", "RCPP_PARALLEL_NUM_THREADS", "R_DATATABLE_NUM_THREADS", "MC_CORES"),
)
ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_KEPT_BYTES, _MOST_MAPPINGS = -1, -4  # of mallopt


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

    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:  # there is none, and psutil would read every process to find that
        return
    except AttributeError:  # on macOS
        pass
    while tree := psutil.Process().children(recursive=True):
        # Parents last: if this process is killed halfway, one is left to end the rest.
        for process in reversed(tree):
            with suppress(psutil.Error):
                process.kill()
        if psutil.wait_procs(tree, timeout=5)[1]:
            return


def keep_freed_memory() -> None:
    """For this process's next arrays: on a virtual machine, a new gigabyte can take two seconds."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((_MOST_MAPPINGS, 0), (_KEPT_BYTES, 2**31 - 1)):
            ctypes.CDLL(None).mallopt(option, value)
