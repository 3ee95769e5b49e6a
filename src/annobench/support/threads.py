"""Threads over blocks of work."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

from annobench.support.display import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """Every core that we may use, unless a variable sets fewer, as the runner's do."""
    for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"):
        if os.environ.get(variable, "").isdigit():
            return max(1, int(os.environ[variable]))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def blocks(length: int, size: int) -> Iterator[slice]:
    """Consecutive slices of `range(length)`."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` over all threads, in order. Only kernels and NumPy calls run side by side.

    Few items are begun ahead, so that an error or Ctrl-C ends the work soon.
    """
    if (count := thread_count()) == 1:
        yield from map(function, items)
        return
    with threadpool_limits(1), ThreadPoolExecutor(count) as pool:
        begun: deque[Future[Result]] = deque()
        for item in items:
            begun.append(pool.submit(function, item))
            if len(begun) > 2 * count:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return list(in_threads(function, items))


def map_cells(function: Callable[[slice], Result], n_cells: int, size: int) -> list[Result]:
    """`map_threads` over blocks of cells, with a progress display if it takes long."""
    parts, results = list(blocks(n_cells, size)), []
    with progress(n_cells, "cells") as bar:
        for rows, result in zip(parts, in_threads(function, parts), strict=True):
            results.append(result)
            bar.update(rows.stop - rows.start)
    return results
