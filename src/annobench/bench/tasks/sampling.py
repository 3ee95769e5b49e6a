"""The random draws behind the experiments, as plain functions of arrays."""

import numpy as np
import pandas as pd
from scipy import sparse


def stratified_folds(labels: pd.Series, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each cell's fold. Cells are dealt out type by type, so a small type fills what it can."""
    shuffled = rng.permutation(len(labels))
    by_type = shuffled[np.argsort(pd.factorize(labels)[0][shuffled], kind="stable")]
    fold = np.empty(len(labels), dtype=int)
    fold[by_type] = np.arange(len(labels)) % folds
    return fold


def stratified_sample(labels: pd.Series, share: float, rng: np.random.Generator) -> np.ndarray:
    """Sorted positions of this share of each type, and of at least one cell of each."""
    members = labels.groupby(labels.to_numpy()).indices.values()
    drawn = [rng.permutation(cells)[: max(1, round(share * len(cells)))] for cells in members]
    return np.sort(np.concatenate(drawn))


def sample_genes(totals: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Huang's draw, among genes with a count: a gene weighs the share of genes with its total."""
    expressed = np.flatnonzero(totals > 0)
    _, which, sharing = np.unique(totals[expressed], return_inverse=True, return_counts=True)
    weights = sharing[which] / sharing[which].sum()
    return np.sort(rng.choice(expressed, min(count, len(expressed)), replace=False, p=weights))


def thin_counts(
    counts: sparse.csr_matrix, share: float | np.ndarray, rng: np.random.Generator
) -> sparse.csr_matrix:
    """Keeps each read with this chance, which may be given for each stored count.

    A fractional count's remainder is one small read.
    """
    remainder, whole = np.modf(counts.data)
    kept = rng.binomial(whole.astype(np.int64), share) + remainder * (
        rng.random(len(whole)) < share
    )
    thinned = sparse.csr_matrix(
        (kept.astype(counts.dtype), counts.indices.copy(), counts.indptr.copy()), counts.shape
    )
    thinned.eliminate_zeros()
    return thinned


def mislabel(labels: pd.Categorical, share: float, rng: np.random.Generator) -> pd.Categorical:
    """Gives this share of cells one of the other types, each as likely."""
    codes, n_types = labels.codes.astype(int), len(labels.categories)
    wrong = rng.permutation(len(codes))[: round(share * len(codes))]
    codes[wrong] = (codes[wrong] + rng.integers(1, max(2, n_types), len(wrong))) % n_types
    return pd.Categorical.from_codes(codes, labels.categories).remove_unused_categories()
