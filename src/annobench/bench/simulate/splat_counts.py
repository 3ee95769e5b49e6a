"""Splat's counts for a block of cells.

Splat draws a rate from a gamma distribution, a count from Poisson(rate), and then drops the count
with a chance that depends on the rate. We draw the same pair in the other order: the count from
its negative binomial distribution, and the rate given the count. Zeros then need no rate at all.

Random branches are what takes the time, so the loops append with `found += condition`.
"""

import numpy as np
from numpy.random import Generator

from annobench.support.kernels import kernel

# Counting up from zero takes as many steps as the count, so it suits small means only.
LARGEST_MEAN_TO_INVERT = 40.0
LARGEST_COUNT = np.iinfo(np.int32).max
CHANCE_STEPS = 511  # odd, since a chance of a half has no one rate if the shape is 0


@kernel("u4[::1](f8[::1], f8[::1], f8[::1])")
def _maybe_not_zero(levels: np.ndarray, shapes: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """The genes whose level passes a cheap lower bound on P(0) = exp(-shape ln(1 + scale))."""
    bounds = np.empty(len(levels))
    for gene in range(len(levels)):
        above_log = scales[gene] * (6 + scales[gene]) / (6 + 4 * scales[gene])
        bounds[gene] = max(1 - shapes[gene] * above_log / 16, 0.0) ** 16
    genes = np.empty(len(levels), np.uint32)
    found = np.uint64(0)
    for gene in range(len(levels)):
        genes[found] = gene
        found += np.uint64(levels[gene] >= bounds[gene])
    return genes[:found]


@kernel("i4[::1](npy_rng, f8[::1], f8[::1], f8[::1])")
def negative_binomial(
    rng: Generator, levels: np.ndarray, shapes: np.ndarray, scales: np.ndarray
) -> np.ndarray:
    """Poisson counts of gamma rates. Most are the quantiles at `levels`, which are used up."""
    counts = np.zeros(len(levels), np.int32)
    probabilities, ratios = np.empty(len(levels)), scales / (1 + scales)
    rising = np.empty(len(levels), np.uint32)
    found = np.uint64(0)
    for entry in range(len(levels)):
        if shapes[entry] * scales[entry] > LARGEST_MEAN_TO_INVERT:
            rate = rng.standard_gamma(shapes[entry]) * scales[entry]
            counts[entry] = rng.poisson(min(rate, LARGEST_COUNT * 0.99))
        else:
            probabilities[entry] = -shapes[entry] * np.log(1 + scales[entry])
            rising[found] = entry
            found += np.uint64(1)
    for entry in rising[:found]:
        probabilities[entry] = np.exp(probabilities[entry])
    count = 0
    while found:
        searched, found, step = found, np.uint64(0), 1 / (count + 1)
        for position in range(searched):
            entry = rising[position]
            probability = probabilities[entry]
            counts[entry] = count
            levels[entry] = left = levels[entry] - probability
            probabilities[entry] = probability * ratios[entry] * (shapes[entry] + count) * step
            rising[found] = entry
            # The second test ends the search if rounding leaves a level above the total.
            found += np.uint64((left > 0) & (probability > 1e-300))
        count += 1
    return counts


@kernel(
    "Tuple((i4[::1], i4[::1], i8[::1], f8[::1], f8[::1]))"
    "(npy_rng, f8[:, ::1], i8[::1], f8[::1], f8[::1], f8)"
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
    shapes, scales = np.empty(n_genes), np.empty(n_genes)
    stored = np.uint64(0)
    for cell, group in enumerate(groups):
        library_size, shares = library_sizes[cell], gene_shares[group]
        for gene in range(n_genes):
            mean = library_size * shares[gene]
            scales[gene] = (bcv_common * np.sqrt(mean) + 1) ** 2 * bcv_inflation[gene]
            shapes[gene] = mean / scales[gene]
        levels = rng.random((n_genes,))
        open_genes = _maybe_not_zero(levels, shapes, scales)
        size = len(open_genes)
        for entry, gene in enumerate(open_genes):
            levels[entry], shapes[entry], scales[entry] = levels[gene], shapes[gene], scales[gene]
        drawn = negative_binomial(rng, levels[:size], shapes[:size], scales[:size])
        for entry, count in enumerate(drawn):
            counts[stored], genes[stored] = count, open_genes[entry]
            rate_shapes[stored] = shapes[entry] + count
            rate_scales[stored] = scales[entry] / (1 + scales[entry])
            stored += np.uint64(count > 0)
        row_ends[cell] = stored
    return counts[:stored], genes[:stored], row_ends, rate_shapes[:stored], rate_scales[:stored]


@kernel("f8[::1](npy_rng, f8[::1])")
def standard_gamma(rng: Generator, shapes: np.ndarray) -> np.ndarray:
    """Marsaglia and Tsang's method, for shapes of 1 or more, with all first tries made at once."""
    normals, uniforms = rng.standard_normal(len(shapes)), rng.random(len(shapes))
    gammas = np.empty(len(shapes))
    for entry in range(len(shapes)):
        centre = shapes[entry] - 1 / 3
        root = 1 + normals[entry] / np.sqrt(9 * centre)
        gammas[entry] = centre * root * root * root
    for entry in range(len(shapes)):
        square = normals[entry] * normals[entry]
        if uniforms[entry] < 1 - 0.0331 * square * square:
            continue
        centre, gamma = shapes[entry] - 1 / 3, gammas[entry]
        limit = square / 2 + centre - gamma + centre * np.log(gamma / centre)
        if gamma <= 0 or uniforms[entry] >= np.exp(limit):
            gammas[entry] = rng.standard_gamma(shapes[entry])
    return gammas


@kernel("b1[::1](f8[::1], f8[::1], f8, f8)")
def survives_dropout(levels: np.ndarray, rates: np.ndarray, mid: float, shape: float) -> np.ndarray:
    """Whether each uniform level reaches the chance of dropout, which is logistic in log rate."""
    # The rates at which that chance is 0, 1/n, 2/n, ... settle nearly all without a logarithm.
    chances = np.arange(CHANCE_STEPS + 1) / CHANCE_STEPS
    edges = np.exp(mid + np.log(chances / (1 - chances)) / shape)
    drops_high_rates = not np.signbit(shape)
    kept = np.empty(len(rates), np.bool_)
    for entry in range(len(rates)):
        rate, step = rates[entry], np.uint32(levels[entry] * CHANCE_STEPS)
        is_high = rate > edges[step]
        if is_high == (rate > edges[step + 1]):
            kept[entry] = is_high != drops_high_rates
        else:
            kept[entry] = levels[entry] >= 1 / (1 + np.exp(-shape * (np.log(rate) - mid)))
    return kept
