"""Leading singular vectors of a dense matrix."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh
from threadpoolctl import threadpool_limits

LANCZOS_FROM = 10  # times as many dimensions as vectors wanted; below it a full solver is quicker


def leading_eigenvectors(gram: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest eigenvalues of a symmetric matrix, and their vectors as columns."""
    size = len(gram)
    if size < LANCZOS_FROM * max(count, 30) or not gram.any():
        values, vectors = linalg.eigh(gram, subset_by_index=(size - count, size - 1))
    else:
        # The symmetric product reads only half of the matrix, and reading is what takes the time.
        product = linalg.get_blas_funcs("symv", (gram,))
        operator = LinearOperator(gram.shape, lambda x: product(1, gram.T, x), dtype=gram.dtype)
        start = np.random.default_rng(0).standard_normal(size).astype(gram.dtype)
        values, vectors = eigsh(operator, count, which="LA", v0=start, ncv=max(3 * count, 20))
    order = np.argsort(-values, kind="stable")
    return values[order], vectors[:, order]


def singular_vectors(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest singular values, and their right vectors as columns (genes x `count`).

    The matrix is not centred, and `matrix @ vectors` are its components. There are fewer if a side
    is shorter than `count`. The work is done in the matrix's own precision: float32 is twice as
    fast. Each vector's largest entry is positive, so that signs don't depend on the solver.
    """
    count = min(count, *matrix.shape)
    with threadpool_limits(1):  # rounding would otherwise depend on the number of threads
        if matrix.shape[0] >= matrix.shape[1]:
            squares, vectors = leading_eigenvectors(matrix.T @ matrix, count)
            values = np.sqrt(np.maximum(squares, 0))
        else:
            _, left = leading_eigenvectors(matrix @ matrix.T, count)
            vectors, values, _ = linalg.svd(matrix.T @ left, full_matrices=False)
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(count)]
    return values, vectors * np.sign(largest)
