"""A progress bar for long work."""

import threading

from tqdm import tqdm

QUIET_SECONDS = 2


class _Bar(tqdm):
    """Settings on a class of our own leave the caller's bars as they are."""

    monitor_interval = 0  # its thread would be a hazard to the runner, which forks


_Bar.set_lock(threading.RLock())  # tqdm's own makes a semaphore


def progress(total: int, unit: str) -> tqdm:
    """It shows only on a terminal, and only once the work has taken a while."""
    return _Bar(total=total, unit=f" {unit}", delay=QUIET_SECONDS, leave=False, disable=None)
