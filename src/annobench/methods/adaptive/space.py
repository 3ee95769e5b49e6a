"""The values in which cells are compared, and the query's sample in those values."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from annobench.methods.adaptive.classifiers import Linear
from annobench.methods.adaptive.features import (
    TINY,
    cell_total,
    logs,
    normalised,
    row_shares,
    shapes,
    type_means,
    unit_rows,
)
from annobench.methods.adaptive.kernels import project_shapes
from annobench.methods.adaptive.neighbours import Landmarks, principal_axes

GENE_SCALING = 0.25  # 0 leaves the genes as they are, and 1 gives all the same variance
VECTOR_COLUMNS = 32  # the processor sums columns fastest in whole groups of this size
STEADY_GENE = 0.1  # of the mean spread is added to each gene's, so that none is blown up


@dataclass(frozen=True)
class Genes:
    """The genes that the method reads. The markers name types; the rest only place cells."""

    is_marker: np.ndarray
    is_state: np.ndarray  # former markers that a state moves, which do neither

    def without(self, moved: np.ndarray) -> "Genes":
        """`moved` has an entry for each marker."""
        is_state = self.is_marker.copy()
        is_state[self.is_marker] = moved
        return Genes(self.is_marker & ~is_state, is_state)


@dataclass(frozen=True)
class Cells:
    counts: np.ndarray  # cells x genes
    units: np.ndarray  # the value of one count in each cell


class Space:
    def __init__(self, known: Cells, codes: np.ndarray, sample: Cells, genes: Genes) -> None:
        self.genes, self.codes, is_marker = genes, codes, genes.is_marker
        self.known, self.known_depths = _shares_of_markers(known, is_marker)
        self.shares, self.depths = _shares_of_markers(sample, is_marker)
        self.known_markers = self.known.compress(is_marker, axis=1)
        self.markers = self.shares.compress(is_marker, axis=1)
        self.profiles = row_shares(type_means(self.known_markers, codes))
        self.total = cell_total(is_marker.sum())
        # Every type of the reference weighs the same, whatever its size.
        self.weights = normalised(1 / np.bincount(codes)[codes])

        known_logs = logs(self.known_markers)
        spread = np.sqrt(self.weights @ (known_logs - self.weights @ known_logs) ** 2)
        scales = (spread + STEADY_GENE * spread.mean() + 1e-6) ** -GENE_SCALING
        self.scales = scales / scales.mean()
        self._all_scales = np.ones(len(is_marker), np.float32)
        self._all_scales[is_marker] = self.scales

        values = np.log1p(self.total * self.shares) * self._all_scales
        values -= values.compress(is_marker, axis=1).mean(axis=1, keepdims=True)
        lengths = np.linalg.norm(values.compress(is_marker, axis=1), axis=1, keepdims=True)
        self.all_values = values / np.maximum(lengths, 1e-3)
        self.values = self.all_values.compress(is_marker, axis=1)
        centre = self.all_values.mean(axis=0)
        axes = principal_axes((self.all_values - centre) * ~genes.is_state)
        self.placing = Linear(axes, -centre @ axes)
        self.places = self.placing(self.all_values)
        self.landmarks = Landmarks(unit_rows(self.places))

    def shapes_of(self, counts: np.ndarray) -> np.ndarray:
        """For counts of the markers."""
        return shapes(logs(counts) * self.scales)

    def projection(self, models: list[Linear]) -> "Projection":
        """Of the cells' places, and then of the scores of these models of the markers."""
        weights = np.zeros((len(self._all_scales), sum(len(one.offsets) for one in models)), "f4")
        weights[self.genes.is_marker] = np.hstack([one.weights for one in models])
        offsets = [one.offsets for one in (self.placing, *models)]
        ends = np.cumsum([len(one) for one in offsets])
        padding = np.zeros((len(weights), -ends[-1] % VECTOR_COLUMNS), np.float32)
        joined = Linear(
            np.hstack([self.placing.weights, weights, padding]),
            np.concatenate([*offsets, padding[0]]),
        )
        return Projection(joined, ends, self._all_scales, self.genes.is_marker.astype("f4"))


@dataclass(frozen=True)
class Projection:
    """All that is linear in a cell's values, from one pass over its sparse counts."""

    model: Linear
    ends: np.ndarray
    scales: np.ndarray
    is_marker: np.ndarray

    def __call__(self, counts: sparse.csr_matrix) -> list[np.ndarray]:
        totals = counts @ self.is_marker
        totals[totals == 0] = 1
        factors = (cell_total(self.is_marker.sum()) / totals).astype(np.float32)
        values = np.repeat(factors, np.diff(counts.indptr))
        values *= counts.data
        np.log1p(values, out=values)
        places = counts.indices.astype(np.int32), counts.indptr.astype(np.int64)
        found = project_shapes(values, *places, self.scales, self.is_marker, self.model.weights)
        return np.split(found + self.model.offsets, self.ends, axis=1)[:-1]


def _shares_of_markers(cells: Cells, is_marker: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's counts over those of all markers, and how many counts the markers hold."""
    totals = cells.counts @ is_marker.astype(np.float32)
    totals = np.where(totals > 0, totals, np.maximum(cells.units, TINY))
    return cells.counts / totals[:, None], totals / cells.units
