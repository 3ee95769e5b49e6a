"""Cell-ID (CelliD 1.3.1): each cell's nearest genes in an MCA, tested against the marker lists."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse, stats
from scipy.sparse.linalg import LinearOperator, svds

from annobench.errors import NotApplicableError
from annobench.methods.contract import Markers, Prediction
from annobench.methods.steps.expression import SIZE_FACTOR, cell_totals
from annobench.methods.steps.marker_sets import MarkerSets, without_repeats
from annobench.methods.steps.neighbours import nearest
from annobench.parallel import blocks, kernel

DIMENSIONS = 50
SIGNATURE_GENES = 200
LEAST_MARKERS = 10
LEAST_SCORE = 2
SVD_TOLERANCE = 1e-2  # SciPy squares it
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

    # Single precision throughout, or SciPy would convert the matrix for every product.
    def to_cells(loadings: np.ndarray) -> np.ndarray:
        product = values @ (weights * loadings.ravel()).astype(np.float32)
        return product - product.mean(dtype=np.float64)

    def to_genes(positions: np.ndarray) -> np.ndarray:
        return weights * (values.T @ (positions.ravel() - positions.mean()).astype(np.float32))

    operator = LinearOperator(values.shape, to_cells, to_genes, dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(min(values.shape))
    vectors = svds(operator, DIMENSIONS, tol=SVD_TOLERANCE, v0=start)[0]
    cells = np.sqrt(query.n_obs) * vectors
    weighted_sums = values.T @ (cells - cells.mean(axis=0)).astype(np.float32)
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
