"""What CP and RPC share: the signature matrix, and the way from weights to labels."""

import numpy as np
from anndata import AnnData

from annobench.errors import InputError, NotApplicableError
from annobench.methods.contract import Prediction
from annobench.methods.steps.expression import pseudo_bulk, type_codes
from annobench.methods.steps.variable_genes import shared_variable_genes

RANK_TOLERANCE = 1e-7  # that of R's least squares


def signature(
    reference: AnnData, query: AnnData, n_genes: int = 2000
) -> tuple[np.ndarray, np.ndarray]:
    """The signature matrix (genes x sorted types), and its genes' positions in the query.

    It is the pseudo-bulk on those of the reference's `n_genes` variable genes that the query has.
    """
    if not isinstance(n_genes, int | np.integer) or n_genes < 1:
        raise InputError(f"n_genes must be a whole number of 1 or more, not {n_genes!r}")
    in_reference, in_query = shared_variable_genes(reference, query, n_genes)
    return pseudo_bulk(reference, in_reference).T, in_query


def check_independent(design: np.ndarray, triangle: np.ndarray | None = None) -> None:
    """Refuse columns that no regression can tell apart. Their QR `triangle` saves time."""
    n_genes, n_columns = design.shape
    if n_genes < n_columns:
        raise NotApplicableError(
            f"the query has {n_genes} of the reference's variable genes, "
            f"and these types need at least {n_columns}"
        )
    if (
        np.linalg.matrix_rank(design if triangle is None else triangle, rtol=RANK_TOLERANCE)
        < n_columns
    ):
        raise NotApplicableError(
            "the types' mean profiles are linearly dependent, so their weights are not determined"
        )


def from_weights(weights: np.ndarray, reference: AnnData) -> Prediction:
    """The type of largest weight, and no type for a cell without a positive weight."""
    largest = weights.max(axis=1)
    codes = np.where(largest > 0, weights.argmax(axis=1), -1)
    return Prediction.from_codes(codes, type_codes(reference)[1], largest, weights)
