"""What the statistics need of each run's cells, kept small so that a file is read only once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from annobench.bench.config.experiments import design_of
from annobench.bench.metrics import Metric, built_in_metrics
from annobench.bench.metrics.calibration import reliability
from annobench.bench.metrics.labels import TRUE
from annobench.bench.metrics.open_set import novelty_auroc
from annobench.bench.statistics.confidence_tables import accuracy_by_coverage
from annobench.bench.statistics.runs import RUN

BLOCKS = 20  # of cells, for the jackknife

RunKey = tuple[str, ...]  # the values of RUN


@dataclass(frozen=True)
class Tally:
    """The cells of each type that are correct, that are truly of it, and that are called so."""

    units: list[str]
    types: list[str]
    counts: np.ndarray  # 3 x units x types

    def unanswered(self) -> "Tally":
        """The same cells, had the method given none a type."""
        counts = np.zeros_like(self.counts)
        counts[TRUE] = self.counts[TRUE]
        return Tally(self.units, self.types, counts)

    def without_each(self, measure: Callable[[np.ndarray], np.ndarray]) -> dict[str, float]:
        rest = self.counts.sum(axis=1, keepdims=True) - self.counts
        return dict(zip(self.units, measure(rest), strict=True))


@dataclass
class CellSummaries:
    metrics: Mapping[str, Metric] = field(default_factory=built_in_metrics)
    by_block: dict[RunKey, Tally] = field(default_factory=dict)
    by_group: dict[RunKey, Tally] = field(default_factory=dict)
    # By metric, where it counts other labels than the run's own: by block, and by group if any.
    relabelled: dict[tuple[RunKey, str], list[Tally]] = field(default_factory=dict)
    whole: dict[RunKey, pd.DataFrame] = field(default_factory=dict)  # where no tally will do
    coverage: dict[RunKey, np.ndarray] = field(default_factory=dict)
    novelty: dict[RunKey, float] = field(default_factory=dict)
    reliability: dict[RunKey, np.ndarray] = field(default_factory=dict)

    def tested(self, kind: str) -> list[Metric]:
        """The metrics that get intervals and tests in an experiment of this kind."""
        scope = "markers" if design_of(kind).uses_markers else "reference"
        return [metric for metric in self.metrics.values() if metric.tested in ("all", scope)]

    def add(self, row: dict[str, Any], cells: pd.DataFrame) -> None:
        """`cells` is a stored prediction, and `row` its scores."""
        key, is_unseen = tuple(row[column] for column in RUN), cells["unseen"].to_numpy(bool)
        if is_unseen.all():
            return
        seen = cells[~is_unseen] if is_unseen.any() else cells
        units = [blocks_of(seen), *([groups_of(seen)] if "group" in seen else [])]
        for tallies, membership in zip((self.by_block, self.by_group), units, strict=False):
            tallies[key] = _tally(seen["truth"], seen["label"], membership)
        for metric in self.tested(row["kind"]):
            if metric.labels and not (labels := metric.labels(seen)).equals(seen["label"]):
                self.relabelled[key, metric.name] = [
                    _tally(seen["truth"], labels, u) for u in units
                ]
        if any(
            not one.of_counts and pd.notna(row.get(one.name)) for one in self.tested(row["kind"])
        ):
            self.whole[key] = cells
        if design_of(row["kind"]).uses_markers:
            return
        if "confidence" in cells and cells["confidence"].notna().any():
            self.coverage[key] = accuracy_by_coverage(seen)
            if is_unseen.any():
                self.novelty[key] = novelty_auroc(cells)
        if "probability" in cells:
            self.reliability[key] = reliability(cells)

    def without_each_block(self, key: RunKey, metric: Metric) -> dict[str, float]:
        """A run's score with each block of its cells left out in turn."""
        if metric.of_counts:
            tallies = self.relabelled.get((key, metric.name), [self.by_block[key]])
            return tallies[0].without_each(metric.of_counts)
        return _without_each(self.whole[key], blocks_of(self.whole[key]), metric)

    def without_each_group(self, key: RunKey, metric: Metric) -> dict[str, float]:
        if metric.of_counts:
            tallies = self.relabelled.get((key, metric.name), [self.by_group[key]])
            return tallies[-1].without_each(metric.of_counts)
        return _without_each(self.whole[key], groups_of(self.whole[key]), metric)


def _without_each(cells: pd.DataFrame, membership: np.ndarray, metric: Metric) -> dict[str, float]:
    is_seen = ~cells["unseen"].to_numpy(bool)
    kept = {str(unit): membership != unit for unit in pd.unique(membership)}
    return {
        unit: metric.function(cells[rows]) if is_seen[rows].any() else np.nan
        for unit, rows in kept.items()
    }


def blocks_of(cells: pd.DataFrame) -> np.ndarray:
    """By name, so that a cell is in the same block for every method, fold and repeat."""
    return pd.util.hash_array(cells["cell"].to_numpy(object), categorize=False) % BLOCKS


def groups_of(cells: pd.DataFrame) -> np.ndarray:
    return cells["group"].fillna("").to_numpy()


def _tally(truth: pd.Series, labels: pd.Series, membership: np.ndarray) -> Tally:
    unit, units = pd.factorize(membership)
    codes, types = pd.factorize(np.concatenate([truth, labels]))
    true, called = np.split(codes, 2)
    counted = [(true, true == called), (true, true >= 0), (called, called >= 0)]
    counts = [
        np.bincount((unit * len(types) + code)[kept], minlength=len(units) * len(types))
        for code, kept in counted
    ]
    shaped = np.array(counts, dtype=np.int32).reshape(3, len(units), len(types))
    return Tally([str(name) for name in units], list(types), shaped)
