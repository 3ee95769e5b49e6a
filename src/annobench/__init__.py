"""A benchmark of cell-type annotation methods for single-cell RNA-seq."""

from importlib import import_module
from typing import Any

from annobench.caches import redirect_library_caches

redirect_library_caches()

# Imported on first use: every job imports this package, and few need NumPy at once.
_PUBLIC = {"maca": "annobench.methods.maca.api", "splat": "annobench.simulate.splat"}

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'annobench' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
