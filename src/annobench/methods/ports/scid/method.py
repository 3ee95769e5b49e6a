"""scID from counts to labels, with the settings of Huang et al."""

from collections.abc import Iterator

import numpy as np
from anndata import AnnData
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.methods.contract import Prediction
from annobench.methods.ports.scid.mast import find_markers
from annobench.methods.ports.scid.mixture import classify
from annobench.methods.steps.expression import log_normalised, type_codes
from annobench.support.threads import blocks, map_threads

VALUES_PER_BLOCK = 2**26
MOST_STARTING_CELLS = 2000


def _high_quantile(rows: np.ndarray) -> np.ndarray:
    """`np.quantile` at 0.99 of each row. Selecting is slow among so many ties, so it sorts."""
    below, share = divmod((rows.shape[1] - 1) * 0.99, 1)
    rows.sort(axis=1)
    return np.quantile(rows[:, int(below) : int(below) + 2], share, axis=1)


def _scaled(cells: AnnData, columns: np.ndarray) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Blocks of genes: their positions, cells x genes values, and whether each is ever seen."""
    for genes in blocks(len(columns), max(1, VALUES_PER_BLOCK // cells.n_obs)):
        values = log_normalised(cells, columns[genes])
        seen = values.max(axis=0) > 0
        values += 1
        values /= _high_quantile(values.T.copy())
        yield genes, np.minimum(values, 1, out=values), seen


def _weights(reference: AnnData, columns: np.ndarray) -> np.ndarray:
    """Types x genes: how well each gene sets a type apart from the other cells."""
    codes, types = type_codes(reference)
    members = sparse.csr_matrix((np.ones(len(codes)), (codes, np.arange(len(codes)))))
    sums, squares = np.empty((2, len(types), len(columns)))
    for genes, values, _ in _scaled(reference, columns):
        sums[:, genes] = members @ values
        squares[:, genes] = members @ np.square(values, out=values)
    inside = np.bincount(codes)[:, None], sums, squares
    outside = (table.sum(axis=0) - table for table in inside)
    with np.errstate(divide="ignore", invalid="ignore"):
        (mean_in, variance_in), (mean_out, variance_out) = _moments(*inside), _moments(*outside)
        weights = (mean_in - mean_out) / (variance_in + variance_out)
    return np.nan_to_num(weights, posinf=0, neginf=0)


def _moments(
    size: np.ndarray, total: np.ndarray, squares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return total / size, (squares - total**2 / size) / (size - 1)


def _scores(reference: AnnData, query: AnnData) -> np.ndarray:
    """Types x cells. A type without a weighted marker in the query has NaN."""
    in_query = query.var_names.get_indexer(reference.var_names)
    markers = [columns[in_query[columns] >= 0] for columns, _ in find_markers(reference)]
    columns = np.unique(np.concatenate(markers))
    weights = _weights(reference, columns) * [np.isin(columns, own) for own in markers]
    scores = np.zeros((len(weights), query.n_obs))
    for genes, values, seen in _scaled(query, in_query[columns]):
        weights[:, genes] *= seen
        # Unlike BLAS, this gives equal cells exactly equal scores, and the mixture notices ties.
        scores += np.einsum("tg,cg->tc", weights[:, genes], values)
    if not weights.any():
        raise NotApplicableError(
            "no type has a marker in the query with a log fold change of 0.5 and p < 0.01"
        )
    with np.errstate(invalid="ignore"):
        return scores / np.linalg.norm(weights, axis=1, keepdims=True)


def _standardised_matches(scores: np.ndarray, starting_cells: np.ndarray) -> np.ndarray:
    """Scores standardised within the mixture's top component; minus infinity outside it."""
    standardised = np.full(len(scores), -np.inf)
    # scID finds its matches by cell name, and mclust gives no names with a single component.
    if np.isnan(scores).any() or (components := classify(scores, starting_cells)) is None:
        return standardised
    _, component = np.unique(components, return_inverse=True)
    matches = component == np.argmax(np.bincount(component, scores) / np.bincount(component))
    matched = scores[matches]
    if np.ptp(matched) > 0:
        standardised[matches] = (matched - matched.mean()) / matched.std(ddof=1)
    return standardised


def annotate(reference: AnnData, query: AnnData, seed: int = 0) -> Prediction:
    """Label each cell by the type that it matches best, if it matches any.

    The seed matters only above 2,000 query cells.
    """
    scores = _scores(reference, query)
    rng = np.random.default_rng(seed)
    starts = [rng.permutation(query.n_obs)[:MOST_STARTING_CELLS] for _ in scores]
    standardised = np.array(
        map_threads(lambda each: _standardised_matches(*each), zip(scores, starts, strict=True))
    )
    best = standardised.max(axis=0)
    matched = np.isfinite(best)
    codes = np.where(matched, standardised.argmax(axis=0), -1)
    confidence = np.where(matched, best, best[matched].min(initial=0) - 1)
    return Prediction.from_codes(codes, type_codes(reference)[1], confidence, scores.T)
