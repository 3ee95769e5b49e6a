"""Compiled kernels, and threads over blocks of work."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(signature: str | list[str], **options: Any) -> Callable[[Callable], Callable]:
    """Compile with Numba on import, so that loading a method pays for it and no run does.

    Numba's cache watches only a kernel's own file: a kernel must not call one in another file.
    """
    return numba.njit(signature, cache=True, nogil=True, error_model="numpy", **options)


def thread_count() -> int:
    """Every core that we may use, unless `NUMBA_NUM_THREADS` is set, as the runner sets it."""
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def blocks(length: int, size: int) -> Iterator[slice]:
    """Consecutive slices of `range(length)`."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map` over all threads, in order. Only kernels and NumPy calls run side by side."""
    if thread_count() == 1:
        return [function(item) for item in items]
    with threadpool_limits(1), ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(function, items))
