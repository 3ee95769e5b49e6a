"""Samples of cells chosen by their content, so that neither a seed nor their order matters."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

SAMPLED_CELLS = 4000
# A droplet is near-empty with under this share of a usual cell's genes, unless it has this many.
LEAST_DEPTH_SHARE, ENOUGH_GENES = 0.1, 300
PER_TYPE = 30, 300  # a reference's types are never cut to fewer cells, or left with more


def gene_weights(var: pd.DataFrame) -> np.ndarray:
    """A random but fixed number for each gene, from its symbol and not from its place."""
    symbols = pd.Index(var.get("symbol", var.index)).astype(str).str.upper()
    return pd.util.hash_array(symbols.to_numpy(object), categorize=False).astype(np.uint32) | 1


def content_keys(counts: sparse.csr_matrix, weights: np.ndarray | None = None) -> np.ndarray:
    """A uint64 for each cell, equal for copies. Without `gene_weights`, genes go by their place.

    The upper half says which genes the cell detects, which normalising leaves alone. The lower
    half, from the values, only orders cells that detect the same genes.
    """
    if weights is None:
        weights = pd.util.hash_array(np.arange(counts.shape[1])).astype(np.uint32) | 1
    bits = counts.data.astype(np.float32, copy=False).view(np.uint32)

    def weighted_sums(entries: np.ndarray) -> np.ndarray:
        matrix = sparse.csr_matrix((entries, counts.indices, counts.indptr), counts.shape)
        return (matrix @ weights).astype(np.uint64)  # whole numbers add up alike in any order

    detected = weighted_sums((counts.data != 0).astype(np.uint32))
    return pd.util.hash_array(detected) << 32 | weighted_sums(bits ^ bits >> 16)


def sample_rows(keys: np.ndarray, detected: np.ndarray) -> np.ndarray:
    """Up to `SAMPLED_CELLS` rows, given each cell's key and how many genes it detects."""
    return _distinct_cells(keys, detected)[:SAMPLED_CELLS]


def _distinct_cells(keys: np.ndarray, detected: np.ndarray) -> np.ndarray:
    """In the order of their keys, without copies and near-empty droplets."""
    rows = np.flatnonzero(detected)
    rows = rows[np.unique(keys[rows], return_index=True)[1]]
    if not len(rows):
        return rows
    # Droplets can outnumber cells a thousand times, so each weighs as the square of its depth.
    depths = np.sort(detected[rows])
    weights = np.cumsum(depths.astype(float) ** 2)
    usual = depths[np.searchsorted(weights, weights[-1] / 2)]
    return rows[detected[rows] >= min(LEAST_DEPTH_SHARE * usual, ENOUGH_GENES)]


def sample_of_counts(cells: AnnData) -> np.ndarray:
    """`sample_rows` for clean counts in memory."""
    return sample_rows(content_keys(cells.X, gene_weights(cells.var)), np.diff(cells.X.indptr))


def balanced_sample(reference: AnnData, most_cells: int | None) -> AnnData:
    """As many cells of each type, taken from its donors or studies in turn."""
    if most_cells is None:
        return reference
    keys = content_keys(reference.X, gene_weights(reference.var))
    rows = balanced_rows(reference.obs, keys, np.diff(reference.X.indptr), most_cells)
    if np.array_equal(rows, np.arange(reference.n_obs)):
        return reference
    return reference[rows].copy()


def balanced_rows(
    obs: pd.DataFrame, keys: np.ndarray, detected: np.ndarray, most_cells: int
) -> np.ndarray:
    """The rows of `balanced_sample`, in the order of their keys."""
    members = obs.groupby("cell_type", observed=True).indices
    limit = np.clip(most_cells // len(members), *PER_TYPE)
    groups = pd.factorize(obs["group"])[0] if "group" in obs else np.zeros(len(obs), int)
    chosen = []
    for name in sorted(members):
        rows = members[name][_distinct_cells(keys[members[name]], detected[members[name]])]
        turns = pd.Series(rows).groupby(groups[rows]).cumcount()
        chosen.append(rows[np.argsort(turns, kind="stable")[:limit]])
    rows = np.concatenate(chosen)
    return rows[np.argsort(keys[rows], kind="stable")]
