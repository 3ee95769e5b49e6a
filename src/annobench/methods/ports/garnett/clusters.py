"""Garnett's clusters: Louvain on neighbours in the principal components of all genes."""

import numpy as np
from scipy import linalg, sparse

from annobench.methods.steps.louvain import louvain
from annobench.methods.steps.neighbours import nearest
from annobench.methods.steps.pca import singular_vectors
from annobench.support.kernels import kernel
from annobench.support.threads import blocks, map_threads

N_COMPONENTS = 50
N_NEIGHBOURS = 20
MOST_DENSE_VALUES = 2**26
BLOCK_CELLS = 512
BLOCKS_PER_JOB = 8
EXTRA_VECTORS = 14
POWER_ITERATIONS = 6


@kernel("f8[:, ::1](f4[::1], i4[::1], i8[::1], f8[::1], i8)")
def _gene_sums(
    counts: np.ndarray, genes: np.ndarray, indptr: np.ndarray, scale: np.ndarray, n_genes: int
) -> np.ndarray:
    """Genes x the sum and the sum of squares of the scaled counts."""
    sums = np.zeros((n_genes, 2))
    for cell in range(len(scale)):
        for entry in range(indptr[cell], indptr[cell + 1]):
            value = counts[entry] * scale[cell]
            sums[genes[entry], 0] += value
            sums[genes[entry], 1] += value**2
    return sums


@kernel("f4[:, ::1](f4[::1], i4[::1], i8[::1], f8[::1], f4[::1], f4[::1])")
def _standardise(
    counts: np.ndarray,
    genes: np.ndarray,
    indptr: np.ndarray,
    scale: np.ndarray,
    mean: np.ndarray,
    inverse_deviation: np.ndarray,
) -> np.ndarray:
    block = np.empty((len(scale), len(mean)), dtype=np.float32)
    for cell in range(len(scale)):
        row, factor = block[cell], np.float32(scale[cell])
        row[:] = 0
        for entry in range(np.uint64(indptr[cell]), np.uint64(indptr[cell + 1])):
            row[np.uint32(genes[entry])] = counts[entry]
        for gene in range(len(row)):
            row[gene] = (row[gene] * factor - mean[gene]) * inverse_deviation[gene]
    return block


def principal_components(counts: sparse.csr_matrix, scale: np.ndarray, seed: int) -> np.ndarray:
    """Of the scaled counts, with each gene standardised.

    Exact for a small matrix; by subspace iteration over blocks of cells for a large one.
    """
    n_cells, n_genes = counts.shape
    indptr = counts.indptr.astype(np.int64)
    mean, mean_square = _gene_sums(counts.data, counts.indices, indptr, scale, n_genes).T / n_cells
    variance = mean_square - mean**2
    deviation = np.sqrt(np.where(variance > 1e-10 * mean_square, variance, np.inf))
    moments = mean.astype(np.float32), (1 / deviation).astype(np.float32)

    def standardised(rows: slice) -> np.ndarray:
        pointers = indptr[rows.start : rows.stop + 1]
        return _standardise(counts.data, counts.indices, pointers, scale[rows], *moments)

    if n_cells * n_genes <= MOST_DENSE_VALUES:
        matrix = standardised(slice(0, n_cells))
        return matrix @ singular_vectors(matrix, N_COMPONENTS)[1]

    row_blocks = list(blocks(n_cells, BLOCK_CELLS))
    shape = n_genes, N_COMPONENTS + EXTRA_VECTORS
    basis = np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)

    def times_covariance(job: slice) -> np.ndarray:
        return np.sum([part.T @ (part @ basis) for part in map(standardised, row_blocks[job])], 0)

    for _ in range(POWER_ITERATIONS):
        product = sum(map_threads(times_covariance, blocks(len(row_blocks), BLOCKS_PER_JOB)))
        basis = linalg.qr(product, mode="economic")[0]
    projected = np.vstack(map_threads(lambda rows: standardised(rows) @ basis, row_blocks))
    return projected @ singular_vectors(projected, N_COMPONENTS)[1]


def cluster(counts: sparse.csr_matrix, scale: np.ndarray, seed: int) -> np.ndarray:
    """Each cell's cluster. Mutual neighbours are joined twice."""
    components = principal_components(counts, scale, seed)
    n_cells = len(components)
    neighbours = nearest(components, components, min(N_NEIGHBOURS + 1, n_cells))[0][:, 1:]
    cells = np.repeat(np.arange(n_cells), neighbours.shape[1])
    return louvain(np.column_stack([cells, neighbours.ravel()]), n_cells, 1.0, seed)
