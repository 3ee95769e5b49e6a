"""A platform is not a cell type: each gene's factor between protocols, studies or species."""

import numpy as np
import pandas as pd
from scipy import sparse

from annobench.methods.adaptive.features import TINY, normalised, type_means, with_values

FAINT = 0.1  # of a mean gene's share; fainter genes keep a factor near 1
PRIOR_CELLS = 5
RESCALINGS = 3
LEAST_SHARED_TYPES = 2
FLOOR_QUANTILE = 0.25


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
) -> sparse.csr_matrix:
    """A pooled reference as its largest study would have measured it."""
    names = studies.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    values, n_types = shares.data.copy(), int(codes.max()) + 1
    sums, sizes = np.zeros((n_types, shares.shape[1]), np.float32), np.zeros(n_types, np.float32)
    for name in names:
        is_own = (studies == name).to_numpy()
        if not is_own.any():
            continue
        profiles = type_means(shares[is_own], codes[is_own], n_types)
        has = np.bincount(codes[is_own], minlength=n_types) > 0
        if sizes.any():
            factors = _between_studies(
                sums / np.maximum(sizes, 1)[:, None], sizes > 0, profiles, has
            )
            entries = np.repeat(is_own, np.diff(shares.indptr))
            values[entries] *= factors[shares.indices[entries]]
            profiles *= factors
        sums += profiles
        sizes += has
    return with_values(shares, values)


def _between_studies(
    theirs: np.ndarray, they_have: np.ndarray, ours: np.ndarray, we_have: np.ndarray
) -> np.ndarray:
    """From the types that both have, or else from the genes that all of their types express."""
    if (both := they_have & we_have).sum() >= LEAST_SHARED_TYPES:
        return _ratios(theirs[both].mean(axis=0), ours[both].mean(axis=0))
    floors = [
        np.quantile(one, FLOOR_QUANTILE, axis=0) for one in (theirs[they_have], ours[we_have])
    ]
    lower = np.minimum(*floors)
    return _ratios(*floors) ** (lower / (lower + FAINT * floors[0].mean() + TINY))


def _ratios(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    faint = FAINT * seen.mean() + TINY
    return (seen + faint) / (expected + faint)
