"""Compiled kernels."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(signature: str | list[str], **options: Any) -> Callable[[Callable], Callable]:
    """Compile with Numba on import, so that loading a method pays for it and no run does.

    Numba's cache watches only a kernel's own file: a kernel must not call one in another file.
    """
    return numba.njit(signature, cache=True, nogil=True, error_model="numpy", **options)
