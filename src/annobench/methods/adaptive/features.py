"""From counts to the values that are compared, and the few steps that several parts share."""

import numpy as np
from scipy import sparse

CELL_TOTAL = 3000


def unit_rows(values: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", values, values))
    return values / np.maximum(lengths, 1e-9)[:, None]


def logs(counts: np.ndarray) -> np.ndarray:
    """Each cell is scaled over these genes alone, so that no other gene can move it."""
    values = counts * (CELL_TOTAL / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9))
    return np.log1p(values, out=values)


def shapes(values: np.ndarray) -> np.ndarray:
    """Centred, and of unit length: what is left of a cell without its depth."""
    return unit_rows(values - values.mean(axis=1, keepdims=True))


def shares(counts: sparse.csr_matrix, total: float) -> sparse.csr_matrix:
    """The result has `counts`' own indices, so neither may be sorted in place."""
    factors = total / np.maximum(counts @ np.ones(counts.shape[1], np.float32), 1e-9)
    return with_values(counts, counts.data * np.repeat(factors, np.diff(counts.indptr)))


def with_values(matrix: sparse.csr_matrix, values: np.ndarray) -> sparse.csr_matrix:
    """Other values in the same places. SciPy's own functions would first sort each row."""
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def log_moments(shares: sparse.csr_matrix, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Types x genes: the mean and the variance of ln(1 + share)."""
    values = np.log1p(shares.data)
    means, squares = (type_means(with_values(shares, one), codes) for one in (values, values**2))
    return means, np.maximum(squares - means**2, 0)


def type_means(values: sparse.csr_matrix, codes: np.ndarray) -> np.ndarray:
    sizes = np.bincount(codes).astype(np.float32)
    rows = np.repeat(codes.astype(np.int32), np.diff(values.indptr))
    sums = sparse.coo_matrix((values.data, (rows, values.indices)), (len(sizes), values.shape[1]))
    return sums.toarray() / sizes[:, None]


def members(codes: np.ndarray, n_types: int, weights: np.ndarray) -> sparse.csr_matrix:
    """Types x cells, so that a product with it gives each type's weighted sum."""
    entries = weights.astype(np.float32), (codes, np.arange(len(codes)))
    return sparse.csr_matrix(entries, (n_types, len(codes)))


def averager(codes: np.ndarray) -> sparse.csr_matrix:
    sizes = np.bincount(codes)
    return members(codes, len(sizes), 1 / sizes[codes])


def best_two(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    best, rest = scores.argmax(axis=1), scores.copy()
    rest[np.arange(len(rest)), best] = -np.inf
    return best, rest.argmax(axis=1)


def largest(values: np.ndarray, number: int) -> np.ndarray:
    """Each row's largest values, in no order."""
    return np.partition(values, -min(number, values.shape[1]), axis=1)[:, -number:]
