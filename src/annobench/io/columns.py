"""Some columns of a sparse matrix, several times quicker than SciPy's indexing gives them."""

import numpy as np
from scipy import sparse

from annobench.support.kernels import kernel


def moved_columns(matrix: sparse.csr_matrix, places: np.ndarray, size: int) -> sparse.csr_matrix:
    """`places` gives each column its place among the `size` of the result, or -1."""
    data, indices, indptr = _moved(
        np.require(matrix.data, np.float32, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]),
        matrix.indptr.astype(np.int64),
        places.astype(np.int32),
    )
    return sparse.csr_matrix((data, indices, indptr), shape=(matrix.shape[0], size))


@kernel("Tuple((f4[::1], i4[::1], i4[::1]))(f4[::1], i4[::1], i8[::1], i4[::1])")
def _moved(
    data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    new_data, new_indices = np.empty_like(data), np.empty_like(indices)
    starts, kept = np.zeros(len(indptr), np.int32), np.uint64(0)
    for row in range(len(indptr) - 1):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            # Written whether it is wanted or not: a branch here could not be predicted.
            place = places[np.uint32(indices[entry])]
            new_data[kept], new_indices[kept] = data[entry], place
            kept += np.uint64(place >= 0)
        starts[row + 1] = kept
    return new_data[:kept], new_indices[:kept], starts
