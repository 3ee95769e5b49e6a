"""A deep reference as it would look at the query's depth, worked out with no random numbers."""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from annobench.methods.adaptive.features import TINY, cell_total

LEVELS = 1024  # of the table, from no count to a cell's whole total
MOST_COUNTS = 60  # a gene that is expected to have half as many is measured well enough
DEEPER = 4  # times the query's depth: a shallower reference is noisy enough as it is


def count_units(counts: sparse.csr_matrix) -> np.ndarray:
    """Each cell's least value. It stands for one count, whatever the values were scaled by."""
    units, has_counts = np.ones(counts.shape[0], np.float32), np.diff(counts.indptr) > 0
    units[has_counts] = np.minimum.reduceat(counts.data, counts.indptr[:-1][has_counts])
    return units


def at_depth(logs: np.ndarray, known_depth: float, depth: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of `logs`, were only `depth` counts drawn from each cell."""
    if (extent := 1 - DEEPER * depth / known_depth) <= 0:
        return logs, np.zeros_like(logs)
    total = cell_total(logs.shape[1])
    levels = np.linspace(0, np.log1p(total), LEVELS)
    rates, counts = np.expm1(levels) * depth / total, np.arange(MOST_COUNTS)[:, None]
    chances = np.exp(counts * np.log(rates + TINY) - rates - gammaln(counts + 1))
    values, extents = np.log1p(counts * total / depth), extent * (rates < MOST_COUNTS / 2)
    means = (chances * values).sum(axis=0)
    shifts = ((means - levels) * extents).astype(np.float32)
    variances = ((chances * (values - means) ** 2).sum(axis=0) * extents).astype(np.float32)
    places = (logs * np.float32((LEVELS - 1) / levels[-1])).astype(np.int16)
    return logs + shifts[places], variances[places]
