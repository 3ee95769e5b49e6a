"""A user's metrics, which a config names."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from annobench.bench.metrics import Metric, built_in_metrics
from annobench.errors import InputError


def study_metrics(
    own: Mapping[str, Mapping[str, Any]], taken: Iterable[str] = ()
) -> dict[str, Metric]:
    """Ours, then those of the manifest. A user's code is loaded when it is first used."""
    for name in own.keys() & {*built_in_metrics(), *taken}:
        raise InputError(
            f"metrics.{name}: scores.csv has such a column already; choose another name"
        )
    return built_in_metrics() | {
        name: Metric(
            name,
            entry.get("title") or name,
            partial(_call, name, entry["python"], {}),
            entry.get("lower_is_better", False),
        )
        for name, entry in own.items()
    }


def _call(name: str, source: str, loaded: dict[str, Callable], cells: Any) -> float:
    from annobench.methods.loading import load_function

    try:
        if not loaded:
            loaded[source] = load_function(source)
        return float(loaded[source](cells.copy()))
    except Exception as error:
        raise InputError(f"metrics.{name}: {type(error).__name__}: {error}") from error
