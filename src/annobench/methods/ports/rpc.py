"""EpiDISH's robust partial correlations (RPC): a Huber regression of each cell on the profiles."""

import numpy as np
from anndata import AnnData

from annobench.methods.contract import Prediction
from annobench.methods.ports.cp_signature import check_independent, from_weights, signature
from annobench.methods.ports.rpc_huber import huber_regressions
from annobench.methods.steps.expression import log_normalised
from annobench.threads import blocks, map_threads

CELLS_PER_BLOCK = 64


def annotate(reference: AnnData, query: AnnData, n_genes: int = 2000) -> Prediction:
    """The type of largest coefficient, on the reference's `n_genes` most variable genes."""
    profiles, genes = signature(reference, query, n_genes)
    design = np.column_stack([np.ones(len(profiles)), profiles])
    check_independent(design)
    basis, triangle = np.linalg.qr(design)
    basis = np.ascontiguousarray(basis.T)
    fits = map_threads(
        lambda rows: huber_regressions(basis, log_normalised(query, genes, rows)),
        blocks(query.n_obs, CELLS_PER_BLOCK),
    )
    coefficients = np.linalg.solve(triangle, np.concatenate(fits).T).T
    weights = np.maximum(coefficients[:, 1:], 0)
    totals = weights.sum(axis=1, keepdims=True)
    return from_weights(weights / np.where(totals > 0, totals, 1), reference)
