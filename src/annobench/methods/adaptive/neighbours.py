"""Each cell's neighbours in a sample of the query, whose scores steady its own."""

import numpy as np
from scipy import linalg, sparse

from annobench.methods.adaptive.features import largest, unit_rows

COMPONENTS = 20
NEIGHBOURS = 15
NEIGHBOUR_WEIGHT = 0.4  # where the cell itself has 1
BANDWIDTH = 0.5
BLOCK_CELLS = 48  # so that their products with the sample stay in the processor's cache


class Neighbourhoods:
    """A sampled cell reaches as far as its 15th neighbour, and speaks for the cells in reach."""

    def __init__(self, shapes: np.ndarray) -> None:
        self._centre = shapes.mean(axis=0)
        self._axes = _principal_axes(shapes - self._centre)
        self.points = self.place(shapes)
        reach = [
            largest(self.points[start : start + BLOCK_CELLS] @ self.points.T, NEIGHBOURS + 1)
            for start in range(0, len(shapes), BLOCK_CELLS)
        ]
        self._reach = np.concatenate(reach).min(axis=1) - np.float32(1e-5)

    def place(self, shapes: np.ndarray) -> np.ndarray:
        return unit_rows(shapes @ self._axes - self._centre @ self._axes)

    def of(self, points: np.ndarray) -> sparse.csr_matrix:
        """Cells x sampled cells, with 1 where the sampled cell reaches the cell."""
        size = len(self.points)
        found = np.concatenate(
            [
                np.flatnonzero(points[start : start + BLOCK_CELLS] @ self.points.T >= self._reach)
                + start * size
                for start in range(0, len(points), BLOCK_CELLS)
            ]
        )
        starts = np.searchsorted(found, np.arange(len(points) + 1) * size)
        return sparse.csr_matrix(
            (np.ones(len(found), "f4"), found % size, starts), (len(points), size)
        )

    def nearest(self, points: np.ndarray) -> np.ndarray:
        return (points @ self.points.T).argmax(axis=1)


def alike(links: sparse.csr_matrix, ours: np.ndarray, theirs: np.ndarray) -> sparse.csr_matrix:
    """Weights that fall to 0 where two cells' scores disagree, so a rare cell is not outvoted."""
    rows = np.repeat(np.arange(len(ours)), np.diff(links.indptr))
    parts = np.array_split(np.arange(links.nnz), 1 + links.nnz * ours.shape[1] // 2**20)
    cosines = [np.einsum("ij,ij->i", ours[rows[at]], theirs[links.indices[at]]) for at in parts]
    weights = np.exp(-(((2 - 2 * np.concatenate(cosines)) / BANDWIDTH) ** 2))
    return sparse.csr_matrix((weights, links.indices, links.indptr), links.shape)


def smoothed(own: np.ndarray, weights: sparse.csr_matrix, sampled: np.ndarray) -> np.ndarray:
    total = 1 + NEIGHBOUR_WEIGHT * weights.sum(axis=1).A
    return (own + NEIGHBOUR_WEIGHT * (weights @ sampled)) / total


def _principal_axes(centred: np.ndarray) -> np.ndarray:
    """Exact, so that neither a seed nor the order of cells or genes can matter."""
    is_wide = centred.shape[0] < centred.shape[1]
    products = centred @ centred.T if is_wide else centred.T @ centred
    last = len(products) - 1
    sizes, vectors = linalg.eigh(products, subset_by_index=(max(0, last + 1 - COMPONENTS), last))
    vectors = vectors * (sizes > 1e-6)
    return unit_rows(vectors.T @ centred).T if is_wide else vectors
