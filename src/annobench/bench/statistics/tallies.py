"""What the statistics need of each run's cells, kept small so that a file is read only once."""

from collections.abc import Mapping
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


@dataclass
class CellSummaries:
    metrics: Mapping[str, Metric] = field(default_factory=built_in_metrics)
    by_block: dict[RunKey, Tally] = field(default_factory=dict)
    by_group: dict[RunKey, Tally] = field(default_factory=dict)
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
        self.by_block[key] = _tally(seen, blocks_of(seen))
        if "group" in seen:
            self.by_group[key] = _tally(seen, groups_of(seen))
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


def blocks_of(cells: pd.DataFrame) -> np.ndarray:
    """By name, so that a cell is in the same block for every method, fold and repeat."""
    return pd.util.hash_array(cells["cell"].to_numpy(object), categorize=False) % BLOCKS


def groups_of(cells: pd.DataFrame) -> np.ndarray:
    return cells["group"].fillna("").to_numpy()


def _tally(cells: pd.DataFrame, membership: np.ndarray) -> Tally:
    unit, units = pd.factorize(membership)
    codes, types = pd.factorize(np.concatenate([cells["truth"], cells["label"]]))
    true, called = np.split(codes, 2)
    counted = [(true, true == called), (true, true >= 0), (called, called >= 0)]
    counts = [
        np.bincount((unit * len(types) + code)[kept], minlength=len(units) * len(types))
        for code, kept in counted
    ]
    shaped = np.array(counts, dtype=np.int32).reshape(3, len(units), len(types))
    return Tally([str(name) for name in units], list(types), shaped)


def pooled(tallies: list[Tally], units: list[str], types: list[str]) -> np.ndarray:
    """Their sum, as 3 x these units x these types."""
    row, column = ({name: place for place, name in enumerate(names)} for names in (units, types))
    total = np.zeros((3, len(units), len(types)))
    for tally in tallies:
        rows = np.array([row[name] for name in tally.units])
        total[:, rows[:, None], [column[name] for name in tally.types]] += tally.counts
    return total
