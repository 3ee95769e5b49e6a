"""Splits one dataset's runs into independent units: donors, seeds or cells, never folds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.bench.metrics import Metric
from annobench.bench.statistics.runs import by_dataset, trait
from annobench.bench.statistics.tallies import (
    BLOCKS,
    CellSummaries,
    RunKey,
    Tally,
    blocks_of,
    groups_of,
    pooled,
)


@dataclass(frozen=True)
class Sample:
    """Independent units of one kind, each with a value for every method."""

    unit: str  # "datasets", "groups" (donors or batches), "seeds" or "cells"
    size: int
    values: dict[str, pd.DataFrame]  # metric -> units x methods
    shares_runs: bool  # one run spans several units, so their spread misses the method's own


def sample_of(runs: pd.DataFrame, cells: CellSummaries) -> Sample | None:
    """Of one dataset, from `tested_runs`. None if no method finished on it."""
    if not any(key in cells.by_block for key in runs["key"]):
        return None
    metrics = [one for one in cells.tested(runs["kind"].iloc[0]) if _is_measured(runs, one)]
    if (seeds := runs["simulation_seed"]).nunique() > 1:
        runs = runs.assign(dataset=seeds)
        values = {one.name: by_dataset(_with_failures(runs, one), one.name) for one in metrics}
        return Sample("seeds", seeds.nunique(), values, shares_runs=False)
    groups, counts = pooled_counts(runs, cells.by_group)
    if by_group := len(groups) > 1:
        tallies = (cells.by_group[key] for key in runs["key"] if key in cells.by_group)
        about = "groups", len(groups), any(len(tally.units) > 1 for tally in tallies)
    else:
        groups, counts = pooled_counts(runs, cells.by_block)
        about = "cells", distinct_cells(runs), True
    values = {
        one.name: _from_counts(counts, one.of_counts, by_group)
        if one.of_counts
        else _from_cells(runs, cells.whole, one, groups if by_group else None)
        for one in metrics
    }
    return Sample(about[0], about[1], values, shares_runs=about[2])


def _is_measured(runs: pd.DataFrame, metric: Metric) -> bool:
    return metric.name in runs and runs.loc[runs["status"] == "ok", metric.name].notna().any()


def worst(values: pd.Series | pd.DataFrame, metric: Metric) -> float:
    """What a failed run scores: no finished run does worse."""
    found = values.to_numpy(float)
    return np.nanmax(found, initial=0) if metric.lower_is_better else np.nanmin(found, initial=0)


def _with_failures(runs: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    values = runs[metric.name].astype(float)
    return runs.assign(**{metric.name: values.mask(runs["status"] != "ok", worst(values, metric))})


def distinct_cells(runs: pd.DataFrame) -> int:
    """The query cells of the datasets, each counted once."""
    reference = runs["reference_cells"].where(trait(runs, "partitions"), 0)
    return int((runs["query_cells"] + reference).groupby(runs["dataset"]).max().sum())


def pooled_counts(
    runs: pd.DataFrame, tallies: dict[RunKey, Tally]
) -> tuple[list[str], dict[str, np.ndarray]]:
    """The units of one dataset, and for each method counts as 3 x levels x units x types.

    A failed run gets every cell wrong. A task that no method finished is left out.
    """
    listed = list(zip(runs["key"], runs["task"], runs["method"], runs["level"], strict=True))
    posed = {task: tallies[key] for key, task, *_ in listed if key in tallies}
    parts: dict[tuple[str, str], list[Tally]] = {}
    for key, task, method, level in listed:
        if task in posed:
            parts.setdefault((method, level), []).append(
                tallies.get(key) or posed[task].unanswered()
            )
    every = [tally for part in parts.values() for tally in part]
    units = sorted({unit for tally in every for unit in tally.units})
    types = sorted({name for tally in every for name in tally.types})
    by_method: dict[str, list[np.ndarray]] = {}
    for (method, _), part in parts.items():
        by_method.setdefault(method, []).append(pooled(part, units, types))
    return units, {method: np.stack(levels, axis=1) for method, levels in by_method.items()}


def _from_counts(counts: dict[str, np.ndarray], measure: Callable, by_group: bool) -> pd.DataFrame:
    def by_unit(own: np.ndarray) -> np.ndarray:
        return np.ma.masked_invalid(measure(own)).mean(axis=0).filled(np.nan)

    def pseudo_values(own: np.ndarray) -> np.ndarray:
        total = own.sum(axis=2, keepdims=True)
        return _jackknife(by_unit(total).item(), by_unit(total - own))

    each = by_unit if by_group else pseudo_values
    return pd.DataFrame({method: each(own) for method, own in counts.items()})


def _jackknife(whole: float, without_each: np.ndarray) -> np.ndarray:
    """Values whose mean is the score of all cells, and whose standard error is the jackknife's.

    A block alone has too few cells of a rare type for an F1, so each is left out in turn instead.
    """
    found = np.ma.masked_invalid(without_each)
    return whole + (len(found) - 1) * (found.mean() - found).filled(0)


def _from_cells(
    runs: pd.DataFrame, stored: dict[RunKey, pd.DataFrame], metric: Metric, groups: list[str] | None
) -> pd.DataFrame:
    """Folds are joined. Other runs are measured one by one, since each has its own model."""
    joined = runs["repeat"].fillna(1) if trait(runs, "partitions").all() else runs["task"]
    rows, failed = {}, {}
    for case, own in runs.groupby(["method", "level", joined.rename("part")], sort=False):
        failed[case] = (own["status"] != "ok").mean()
        parts = [stored[key] for key in own["key"] if key in stored]
        size = BLOCKS if groups is None else len(groups)
        rows[case] = _by_unit(pd.concat(parts), metric, groups) if parts else np.full(size, np.nan)
    values, shares = pd.DataFrame(rows).T, pd.Series(failed)
    floor, is_posed = worst(values.mean(axis="columns"), metric), values.notna().any()
    values = values.mul(1 - shares, axis="index").add(shares * floor, axis="index")
    values.loc[shares == 1, is_posed] = floor
    return values.groupby(level=[0, 1]).mean().groupby(level=0).mean().T[is_posed]


def _by_unit(cells: pd.DataFrame, metric: Metric, groups: list[str] | None) -> np.ndarray:
    if groups is None:
        blocks = blocks_of(cells)
        without = [metric.function(cells[blocks != block]) for block in range(BLOCKS)]
        return _jackknife(metric.function(cells), np.array(without))
    membership = groups_of(cells)
    parts = (cells[membership == group] for group in groups)
    return np.array([np.nan if part["unseen"].all() else metric.function(part) for part in parts])
