"""A progress bar for long work."""

import threading

from tqdm import tqdm

QUIET_SECONDS = 2
tqdm.monitor_interval = 0  # its thread would be a hazard to the runner, which forks
tqdm.set_lock(threading.RLock())  # its own makes a semaphore


def progress(total: int, unit: str) -> tqdm:
    """It shows only on a terminal, and only once the work has taken a while."""
    return tqdm(total=total, unit=f" {unit}", delay=QUIET_SECONDS, leave=False, disable=None)
