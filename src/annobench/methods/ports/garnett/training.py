"""The cells and genes that Garnett trains on. The reference's labels play no part."""

import numpy as np
from scipy import sparse

from annobench.support.threads import blocks

NONE = -1
AMBIGUOUS = -2
BLOCK_CELLS = 2048


def _inverse_frequency(counts: sparse.csr_matrix, scale: np.ndarray, legacy: bool) -> np.ndarray:
    """Each gene's weight in TF-IDF, or 0 if it is never seen."""
    frequency = np.zeros(counts.shape[1])
    for rows in blocks(counts.shape[0], BLOCK_CELLS):
        block = counts[rows]
        frequency += scale[rows] @ block if legacy else block.getnnz(axis=0)
    return np.log1p(counts.shape[0] / np.where(frequency > 0, frequency, np.inf))


def _misaligned(cutoffs: np.ndarray, n_rows: int) -> np.ndarray:
    """Rows x types: the cut-offs as R recycles them down the columns, which is not by type."""
    return np.resize(cutoffs, (len(cutoffs), n_rows)).T


def training_labels(
    counts: sparse.csr_matrix, scale: np.ndarray, markers: list[np.ndarray], legacy: bool
) -> np.ndarray:
    """For each cell, the one list of columns in whose top quarter it is, `NONE` or `AMBIGUOUS`.

    `scale` brings each cell to the same total.
    """
    columns = np.unique(np.concatenate(markers))
    marker_counts = counts[:, columns]
    weights = _inverse_frequency(marker_counts, scale, legacy)
    by_gene = marker_counts.tocsc()
    scores = np.empty((len(scale), len(markers)))
    for kind, own in enumerate(markers):
        genes = np.searchsorted(columns, own)
        values = by_gene[:, genes].toarray() * scale[:, None] * weights[genes]
        values[values < 0.25 * np.quantile(values, 0.95, axis=0)] = 0
        scores[:, kind] = values.sum(axis=1)
    cutoffs = np.quantile(scores, 0.75, axis=0)
    above = scores > (_misaligned(cutoffs, len(scores)) if legacy else cutoffs)
    n_above = above.sum(axis=1)
    return np.select([n_above == 0, n_above == 1], [NONE, above.argmax(axis=1)], AMBIGUOUS)


def ubiquitous_genes(
    counts: sparse.csr_matrix, scale: np.ndarray, codes: np.ndarray, legacy: bool
) -> np.ndarray:
    """Columns that are in the top tenth for the most types of these typed cells."""
    weights = _inverse_frequency(counts, scale, legacy)
    seen = np.flatnonzero(weights)
    members = (np.flatnonzero(codes == code) for code in np.unique(codes))
    means = np.column_stack([scale[cells] @ counts[cells] / len(cells) for cells in members])
    means = (means * weights[:, None])[seen]
    n_types = (means > _misaligned(np.quantile(means, 0.9, axis=0), len(seen))).sum(axis=1)
    return seen[n_types == n_types.max()]


def detected_genes(counts: sparse.csr_matrix, codes: np.ndarray) -> np.ndarray:
    """Columns that are seen in over 5% of the cells of some class."""
    members = (np.flatnonzero(codes == code) for code in np.unique(codes))
    common = [counts[cells].getnnz(axis=0) > 0.05 * len(cells) for cells in members]
    return np.flatnonzero(np.any(common, axis=0))
