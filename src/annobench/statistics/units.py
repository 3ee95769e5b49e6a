"""Splits an experiment into independent units: datasets, donors, seeds or cells, never folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.statistics.cells import (
    CORRECT,
    TRUE,
    CellSummaries,
    RunKey,
    Tally,
    f1_by_type,
    pooled,
)
from annobench.statistics.runs import RUN, by_dataset, condition

METRICS = ("accuracy", "macro_f1")
SEVERAL_DATASETS = 3


@dataclass(frozen=True)
class Sample:
    """Independent units of one kind, each with a value for every method."""

    unit: str  # "datasets", "groups" (donors or batches), "seeds" or "cells"
    size: int
    values: dict[str, pd.DataFrame]  # metric -> units x methods


def samples(runs: pd.DataFrame, cells: CellSummaries) -> list[Sample]:
    """Of one experiment: one sample of its datasets if there are several, else one within each."""
    runs = runs.assign(level=condition(runs))
    within = [_within(own, cells) for _, own in runs.groupby("dataset", sort=False)]
    found = [sample for sample in within if sample]
    if len(found) < SEVERAL_DATASETS:
        return found
    values = {
        metric: pd.DataFrame([sample.values[metric].mean() for sample in found])
        for metric in METRICS
    }
    return [Sample("datasets", len(found), values)]


def _within(runs: pd.DataFrame, cells: CellSummaries) -> Sample | None:
    """None if no method finished on this dataset."""
    if (runs["status"] != "ok").all():
        return None
    groups, counts = pooled_counts(runs, cells.by_group)
    if len(groups) > 1:
        return Sample("groups", len(groups), _by_unit(counts, jackknife=False))
    if runs["simulator"].notna().all() and (seeds := _seeds(runs)).nunique() > 1:
        values = {metric: by_dataset(runs.assign(dataset=seeds), metric) for metric in METRICS}
        return Sample("seeds", seeds.nunique(), values)
    _, counts = pooled_counts(runs, cells.by_block)
    return Sample("cells", distinct_cells(runs), _by_unit(counts, jackknife=True))


def _seeds(runs: pd.DataFrame) -> pd.Series:
    # `repeat` also counts reruns on the same simulated cells, which are no new evidence.
    return runs["task"].str.extract(r"seed (\d+)", expand=False)


def distinct_cells(runs: pd.DataFrame) -> int:
    """The query cells of the datasets, each counted once."""
    reference = runs["reference_cells"].where(runs["kind"] == "folds", 0)
    return int((runs["query_cells"] + reference).groupby(runs["dataset"]).max().sum())


def pooled_counts(
    runs: pd.DataFrame, tallies: dict[RunKey, Tally]
) -> tuple[list[str], dict[str, np.ndarray]]:
    """The units of one dataset, and for each method counts as 3 x levels x units x types.

    A failed run gets every cell wrong. A task that no method finished is left out.
    """
    keys = list(runs[RUN].itertuples(index=False, name=None))
    posed = {key[:-1]: tallies[key] for key in keys if key in tallies}
    parts: dict[tuple[str, str], list[Tally]] = {}
    for key, level in zip(keys, runs["level"], strict=True):
        if key[:-1] in posed:
            tally = tallies.get(key) or posed[key[:-1]].unanswered()
            parts.setdefault((key[-1], level), []).append(tally)
    every = [tally for part in parts.values() for tally in part]
    units = sorted({unit for tally in every for unit in tally.units})
    types = sorted({name for tally in every for name in tally.types})
    by_method: dict[str, list[np.ndarray]] = {}
    for (method, _), part in parts.items():
        by_method.setdefault(method, []).append(pooled(part, units, types))
    return units, {method: np.stack(levels, axis=1) for method, levels in by_method.items()}


def _by_unit(counts: dict[str, np.ndarray], jackknife: bool) -> dict[str, pd.DataFrame]:
    measure = _pseudo_values if jackknife else _metrics
    values = {method: measure(own) for method, own in counts.items()}
    return {
        metric: pd.DataFrame({method: own[place] for method, own in values.items()})
        for place, metric in enumerate(METRICS)
    }


def _metrics(counts: np.ndarray) -> np.ndarray:
    """METRICS x units, each the mean over the levels at which the unit has cells."""
    cells = np.ma.masked_equal(counts[TRUE].sum(axis=-1), 0)
    accuracy = counts[CORRECT].sum(axis=-1) / cells
    macro_f1 = np.ma.masked_invalid(f1_by_type(counts)).mean(axis=-1)
    return np.array([metric.mean(axis=0).filled(np.nan) for metric in (accuracy, macro_f1)])


def _pseudo_values(counts: np.ndarray) -> np.ndarray:
    """Values whose mean is the score of all cells, and whose standard error is the jackknife's.

    A block alone has too few cells of a rare type for an F1, so each is left out in turn instead.
    """
    total = counts.sum(axis=2, keepdims=True)
    without = _metrics(total - counts)
    deviations = np.nan_to_num(without.mean(axis=1, keepdims=True) - without)
    return _metrics(total) + (counts.shape[2] - 1) * deviations
