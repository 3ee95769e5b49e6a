"""What the statistics need of each run's cells, kept small so that a file is read only once."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from annobench.statistics.confidence import accuracy_by_coverage, novelty_auroc
from annobench.statistics.runs import RUN

BLOCKS = 20  # of cells, for the jackknife
CORRECT, TRUE, CALLED = range(3)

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
    by_block: dict[RunKey, Tally] = field(default_factory=dict)
    by_group: dict[RunKey, Tally] = field(default_factory=dict)
    coverage: dict[RunKey, np.ndarray] = field(default_factory=dict)
    novelty: dict[RunKey, float] = field(default_factory=dict)

    def add(self, row: dict[str, Any], cells: pd.DataFrame) -> None:
        """`cells` is a stored prediction."""
        key, seen = tuple(row[column] for column in RUN), cells[~cells["unseen"]]
        if seen.empty or row["kind"] == "markers":
            return
        # By name, so that a cell is in the same block for every method, fold and repeat.
        blocks = pd.util.hash_array(seen["cell"].to_numpy(object), categorize=False) % BLOCKS
        self.by_block[key] = _tally(seen, blocks)
        if "group" in seen:
            self.by_group[key] = _tally(seen, seen["group"].fillna("").to_numpy())
        if "confidence" in cells and cells["confidence"].notna().any():
            self.coverage[key] = accuracy_by_coverage(seen)
            if len(seen) < len(cells):
                self.novelty[key] = novelty_auroc(cells)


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


def f1_by_type(counts: np.ndarray) -> np.ndarray:
    """Missing where a type has no cells."""
    present = np.where(counts[TRUE] > 0, counts[TRUE], np.nan)
    return 2 * counts[CORRECT] / (present + counts[CALLED])
