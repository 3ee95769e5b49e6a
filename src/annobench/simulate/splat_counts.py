"""Splat's counts for a block of cells.

Splat draws a rate from a gamma distribution, a count from Poisson(rate), and then drops the count
with a chance that depends on the rate. We draw the same pair in the other order: the count from
its negative binomial distribution, and the rate given the count. Zeros then need no rate at all.
"""

import numpy as np
from numpy.random import Generator

from annobench.parallel import kernel

# Counting up from zero takes as many steps as the count, so it suits small means only.
LARGEST_MEAN_TO_INVERT = 40.0
LARGEST_COUNT = np.iinfo(np.int32).max


@kernel("i8(f8, f8, f8, f8)")
def _negative_binomial_quantile(level: float, shape: float, ratio: float, at_zero: float) -> int:
    count = 0
    probability = at_zero
    # The second test ends the search if rounding leaves `level` above the total probability.
    while level > probability and probability > 1e-300:
        level -= probability
        probability *= ratio * (shape + count) / (count + 1)
        count += 1
    return count


@kernel(
    "Tuple((i4[::1], i4[::1], i8[::1], f8[::1], f8[::1]))(npy_rng, f8[:, ::1], i8[::1], f8[::1], f8[::1], f8)"
)
def draw_counts(
    rng: Generator,
    gene_shares: np.ndarray,
    groups: np.ndarray,
    library_sizes: np.ndarray,
    bcv_inflation: np.ndarray,
    bcv_common: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """CSR counts, genes and row ends, then the shape and scale of each rate given its count.

    `gene_shares` is groups x genes, and `bcv_inflation` multiplies each gene's squared BCV.
    """
    n_genes = gene_shares.shape[1]
    room = len(groups) * n_genes
    counts, genes = np.empty(room, np.int32), np.empty(room, np.int32)
    rate_shapes, rate_scales = np.empty(room), np.empty(room)
    row_ends = np.empty(len(groups), np.int64)
    shapes, scales, at_zero = np.empty(n_genes), np.empty(n_genes), np.empty(n_genes)
    stored = 0
    for cell, group in enumerate(groups):
        means = library_sizes[cell] * gene_shares[group]
        for gene in range(n_genes):
            scales[gene] = (bcv_common * np.sqrt(means[gene]) + 1) ** 2 * bcv_inflation[gene]
            shapes[gene] = means[gene] / scales[gene]
        for gene in range(n_genes):
            at_zero[gene] = -shapes[gene] * np.log(1 + scales[gene])
        for gene in range(n_genes):
            at_zero[gene] = np.exp(at_zero[gene])
        levels = rng.random(n_genes)
        for gene in range(n_genes):
            shape, scale = shapes[gene], scales[gene]
            ratio = scale / (1 + scale)
            if means[gene] <= LARGEST_MEAN_TO_INVERT:
                count = _negative_binomial_quantile(levels[gene], shape, ratio, at_zero[gene])
            else:
                count = rng.poisson(rng.standard_gamma(shape) * scale)
            counts[stored], genes[stored] = min(count, LARGEST_COUNT), gene
            rate_shapes[stored], rate_scales[stored] = shape + count, ratio
            stored += count > 0
        row_ends[cell] = stored
    return counts[:stored], genes[:stored], row_ends, rate_shapes[:stored], rate_scales[:stored]


def survives_dropout(
    rng: Generator, rate_shapes: np.ndarray, rate_scales: np.ndarray, mid: float, shape: float
) -> np.ndarray:
    """Whether each count is kept. It is dropped with a chance that is logistic in its log rate."""
    rates = rng.standard_gamma(rate_shapes) * rate_scales
    with np.errstate(over="ignore"):
        odds_of_keeping = np.exp(-shape * (np.log(rates) - mid))
    return rng.random(len(rates)) >= 1 / (1 + odds_of_keeping)
