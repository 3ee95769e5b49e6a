"""A progress bar for long work."""

from tqdm import tqdm

QUIET_SECONDS = 2


def progress(total: int, unit: str) -> tqdm:
    """It shows only on a terminal, and only once the work has taken a while."""
    return tqdm(total=total, unit=f" {unit}", delay=QUIET_SECONDS, leave=False, disable=None)
