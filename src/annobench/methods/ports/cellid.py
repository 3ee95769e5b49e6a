"""Cell-ID (CelliD 1.3.1): each cell's nearest genes in an MCA, tested against the marker lists."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse, stats
from scipy.sparse.linalg import LinearOperator, eigsh

from annobench.errors import NotApplicableError
from annobench.methods.contract import Markers, Prediction
from annobench.methods.steps.expression import SIZE_FACTOR, cell_totals
from annobench.methods.steps.marker_sets import MarkerSets, without_repeats
from annobench.methods.steps.neighbours import nearest
from annobench.support.kernels import kernel
from annobench.support.threads import blocks

DIMENSIONS = 50
SIGNATURE_GENES = 200
LEAST_MARKERS = 10
LEAST_SCORE = 2
TOLERANCE = 1e-4
BLOCK_CELLS = 1024


def _log_normalised(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """New values over the same indices."""
    values = np.empty_like(counts.data)
    totals, n_genes = cell_totals(counts), np.diff(counts.indptr)
    for rows in blocks(len(totals), BLOCK_CELLS):
        entries = slice(counts.indptr[rows.start], counts.indptr[rows.stop])
        shares = counts.data[entries] / np.repeat(totals[rows], n_genes[rows])
        values[entries] = np.log1p(SIZE_FACTOR * shares)
    return sparse.csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)


@kernel("UniTuple(f8[::1], 3)(f4[::1], i4[::1], i8, i8)")
def _gene_statistics(
    data: np.ndarray, genes: np.ndarray, n_cells: int, n_genes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's minimum, mean and maximum, zeros included."""
    lowest, sums, highest = np.full(n_genes, np.inf), np.zeros(n_genes), np.zeros(n_genes)
    detected = np.zeros(n_genes, np.int64)
    for entry, gene in enumerate(genes):
        lowest[gene] = min(lowest[gene], data[entry])
        highest[gene] = max(highest[gene], data[entry])
        sums[gene] += data[entry]
        detected[gene] += 1
    return np.where(detected < n_cells, 0.0, lowest), sums / n_cells, highest


@kernel("f4[::1](f4[::1], u4[::1], i8[::1], f4[::1], f8)", fastmath=True)
def _project_and_return(
    data: np.ndarray, genes: np.ndarray, indptr: np.ndarray, loadings: np.ndarray, centre: float
) -> np.ndarray:
    """X' (X loadings - centre), reading each cell from memory once."""
    out = np.zeros_like(loadings)
    for row in range(len(indptr) - 1):
        values, columns = data[indptr[row] : indptr[row + 1]], genes[indptr[row] : indptr[row + 1]]
        product = np.float32(0)
        for entry in range(len(values)):
            product += values[entry] * loadings[columns[entry]]
        position = np.float32(product - centre)
        for entry in range(len(values)):
            out[columns[entry]] += position * values[entry]
    return out


def _leading_loadings(
    values: sparse.csr_matrix, means: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Genes x DIMENSIONS: the principal axes of the weighted genes, times the weights."""
    n_genes = values.shape[1]
    genes, indptr = values.indices.view(np.uint32), values.indptr.astype(np.int64)

    def times_covariance(vector: np.ndarray) -> np.ndarray:
        loadings = (weights * vector).astype(np.float32)
        return weights * _project_and_return(values.data, genes, indptr, loadings, means @ loadings)

    covariance = LinearOperator((n_genes, n_genes), times_covariance, dtype=np.float64)
    start = times_covariance(np.random.default_rng(0).standard_normal(n_genes))
    _, axes = eigsh(covariance, DIMENSIONS, which="LA", v0=start, tol=TOLERANCE)
    return weights[:, None] * axes


def correspondence_analysis(query: AnnData) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coordinates of the cells and of the varying genes, and those genes' positions.

    The package stacks the genes, scaled to [0, 1], on their complements. But for its first,
    constant vector, that dense matrix has the singular vectors of the sparse one with each gene
    centred and divided by sqrt((mean - minimum) (maximum - mean)).
    """
    values = _log_normalised(query.X)
    lowest, means, highest = _gene_statistics(values.data, values.indices, *values.shape)
    varying = np.flatnonzero(highest > lowest)
    if len(varying) < SIGNATURE_GENES:
        raise NotApplicableError(
            f"Cell-ID needs {SIGNATURE_GENES} genes that vary, and the query has {len(varying)}"
        )
    weights = np.zeros(query.n_vars)
    weights[varying] = ((means - lowest) * (highest - means))[varying] ** -0.5

    loadings = _leading_loadings(values, means, weights)
    # In single precision, or SciPy would convert the whole matrix.
    cells = (values @ loadings.astype(np.float32)).astype(float)
    cells -= cells.mean(axis=0)
    deviations = cells.std(axis=0)
    cells /= np.where(deviations > 0, deviations, 1)
    weighted_sums = values.T @ cells.astype(np.float32)
    genes = weighted_sums[varying] / (query.n_obs * (means - lowest)[varying, None])
    return cells, genes, varying


def enrichment(signatures: np.ndarray, sets: MarkerSets, n_genes: int) -> np.ndarray:
    """Cells x lists: the hypergeometric p-value of the overlap with each cell's signature."""
    starts = np.arange(0, signatures.size + 1, SIGNATURE_GENES)
    entries = np.ones(signatures.size, np.float32), signatures.ravel(), starts
    in_signature = sparse.csr_matrix(entries, shape=(len(signatures), n_genes))
    overlaps = sets.sums([in_signature[:, sets.columns]]).astype(int)
    sizes, size_of_list = np.unique(sets.sizes.astype(int), return_inverse=True)
    at_least = np.arange(overlaps.max() + 1)[:, None]
    tails = stats.hypergeom.sf(at_least - 1, n_genes, np.maximum(sizes, 1), SIGNATURE_GENES)
    return tails[overlaps, size_of_list]


def annotate(markers: Markers, query: AnnData) -> Prediction:
    """The list most enriched in a cell's signature, if its adjusted p-value is below 0.01."""
    cells, genes, varying = correspondence_analysis(query)
    sets = MarkerSets.find(without_repeats(markers), query.var_names[varying])
    tested = sets.sizes >= LEAST_MARKERS
    if not tested.any():
        raise NotApplicableError(
            f"no cell type has {LEAST_MARKERS} markers that vary in the query, as Cell-ID requires"
        )
    signatures, _ = nearest(cells, genes, SIGNATURE_GENES)
    p_values = enrichment(signatures, sets, len(varying))[:, tested]
    adjusted = stats.false_discovery_control(p_values, axis=1)
    scores = np.abs(np.log10(np.maximum(adjusted, np.finfo(float).tiny)))
    best = scores.max(axis=1)
    codes = np.where(best > LEAST_SCORE, scores.argmax(axis=1), -1)
    return Prediction.from_codes(codes, pd.Index(list(markers))[tested], best, scores)
