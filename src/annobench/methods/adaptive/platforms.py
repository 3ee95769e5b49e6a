"""A platform is not a cell type: each gene's factor between protocols, studies or species."""

import numpy as np
import pandas as pd
from scipy import sparse

from annobench.methods.adaptive.features import TINY, normalised, type_means, with_values

FAINT = 0.1  # of a mean gene's share; fainter genes keep a factor near 1
PRIOR_CELLS = 5
RESCALINGS = 3
LEAST_SHARED_TYPES = 2
FLOOR_QUANTILE, FAINT_FLOOR = 0.25, 0.02
LEAST_TYPES_FOR_FLOOR = 3
MOST_FOLD = 4


def type_weights(sizes: np.ndarray) -> np.ndarray:
    """A large type weighs only the root of its size, and a type of a few cells less."""
    return normalised(sizes / np.sqrt(sizes + PRIOR_CELLS))


def gene_factors(shares: np.ndarray, guesses: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """From the reference's `profiles` to the query's cells of the same types.

    Types are compared with themselves, so the query's composition does not enter.
    """
    weights = type_weights(np.bincount(guesses, minlength=len(profiles)))
    seen = weights @ type_means(shares, guesses, len(profiles))
    factors = np.ones_like(seen)
    for _ in range(RESCALINGS):  # since the factors change each type's total
        factors = _ratios(seen, weights / np.maximum(profiles @ factors, TINY) @ profiles)
    return factors ** (len(guesses) / (len(guesses) + PRIOR_CELLS))


def factors_of_others(
    shares: np.ndarray, guesses: np.ndarray, profiles: np.ndarray, is_marker: np.ndarray
) -> np.ndarray:
    """Types x genes: the factors that the other types show, which a type can't bend to itself."""
    weights = type_weights(np.bincount(guesses, minlength=len(profiles)))[:, None]
    sides = weights * type_means(shares, guesses, len(profiles)), weights * profiles
    seen, expected = (np.maximum(one.sum(axis=0) - one, 0) for one in sides)
    faint = np.float32(FAINT / is_marker.sum())
    return (seen + faint) / (expected + faint)


def aligned_studies(
    shares: sparse.csr_matrix, codes: np.ndarray, studies: pd.Series
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """A pooled reference as its largest study would have measured it, and the genes to trust.

    A gene that one study all but misses can't be scaled back, and would tell the studies apart.
    """
    sizes = studies.value_counts(sort=False)
    values, n_types = shares.data.copy(), int(codes.max()) + 1
    sums, counts = np.zeros((n_types, shares.shape[1]), np.float32), np.zeros(n_types, np.float32)
    is_trusted = np.ones(shares.shape[1], bool)
    for name in sizes[sizes > 0].sort_values(ascending=False, kind="stable").index:
        is_own = (studies == name).to_numpy()
        profiles = type_means(shares[is_own], codes[is_own], n_types)
        has = np.bincount(codes[is_own], minlength=n_types) > 0
        if counts.any():
            earlier = sums / np.maximum(counts, 1)[:, None]
            if (both := has & (counts > 0)).sum() >= LEAST_SHARED_TYPES:
                factors = _ratios(earlier[both].mean(axis=0), profiles[both].mean(axis=0))
            else:
                factors, is_comparable = _from_floors(earlier[counts > 0], profiles[has])
                is_trusted &= is_comparable
            entries = np.repeat(is_own, np.diff(shares.indptr))
            values[entries] *= factors[shares.indices[entries]]
            profiles *= factors
        sums += profiles
        counts += has
    return with_values(shares, values), is_trusted


def _from_floors(theirs: np.ndarray, ours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Studies with no types in common are compared by what nearly all of their types express."""
    if min(len(theirs), len(ours)) < LEAST_TYPES_FOR_FLOOR:  # that would be the types' markers
        return np.ones(ours.shape[1], np.float32), np.ones(ours.shape[1], bool)
    first, second = (np.quantile(one, FLOOR_QUANTILE, axis=0) for one in (theirs, ours))
    faint = FAINT_FLOOR * first.mean() + TINY
    factors = (first + faint) / (second + faint)
    is_comparable = np.abs(np.log(factors)) < np.log(MOST_FOLD)
    return np.where(is_comparable, factors, 1).astype(np.float32), is_comparable


def _ratios(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    faint = FAINT * seen.mean() + TINY
    return (seen + faint) / (expected + faint)
