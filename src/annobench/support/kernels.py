"""Compiled kernels."""

from collections.abc import Callable
from math import prod
from typing import Any

import numba
import numpy as np

from annobench.support.caches import library_cache_variables


def kernel(signature: str | list[str], **options: Any) -> Callable[[Callable], Callable]:
    """Compile with Numba on import, so that loading a method pays for it and no run does.

    Numba's cache watches only a kernel's own file: a kernel must not call one in another file.
    """
    compiler = numba.njit(signature, cache=True, nogil=True, error_model="numpy", **options)
    if not (stand_in := library_cache_variables().get("NUMBA_CACHE_DIR")):
        return compiler

    def compile_with_stand_in(function: Callable) -> Callable:
        """The user's cache is read-only. Numba reads this setting as it wraps a function."""
        settings: Any = numba.config
        before, settings.CACHE_DIR = settings.CACHE_DIR, stand_in
        try:
            return compiler(function)
        finally:
            settings.CACHE_DIR = before

    return compile_with_stand_in


def aligned_zeros(shape: tuple[int, ...]) -> np.ndarray:
    """In float32, from the start of a cache line: a vector across two takes twice as long."""
    spare = np.zeros(prod(shape) + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: prod(shape)].reshape(shape)
