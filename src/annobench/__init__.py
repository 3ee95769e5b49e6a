"""Cell-type annotation for single-cell RNA-seq, and a benchmark of its methods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Imported on first use: every job imports this package, and few need NumPy at once.
_PUBLIC = {
    **dict.fromkeys(["annotate", "benchmark", "load_model", "Model", "train"], "annobench.api"),
    **dict.fromkeys(["harmonise", "references"], "annobench.api"),
    "maca": "annobench.maca_api",
    "splat": "annobench.bench.simulate.splat",
}
if TYPE_CHECKING:
    from annobench.api import Model, annotate, benchmark, harmonise, load_model, references, train
    from annobench.bench.simulate.splat import splat
    from annobench.maca_api import maca

__all__ = [
    "Model",
    "annotate",
    "benchmark",
    "harmonise",
    "load_model",
    "maca",
    "references",
    "splat",
    "train",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'annobench' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
