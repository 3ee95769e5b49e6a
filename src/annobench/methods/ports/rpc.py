"""EpiDISH's robust partial correlations (RPC): a Huber regression of each cell on the profiles."""

import numpy as np
from anndata import AnnData
from scipy import linalg

from annobench.methods.contract import Prediction
from annobench.methods.ports import rpc_many_types
from annobench.methods.ports.cp_signature import check_independent, from_weights, signature
from annobench.methods.ports.rpc_huber import huber_regressions
from annobench.methods.steps.expression import log_normalised
from annobench.support.threads import map_cells

CELLS_PER_BLOCK = 64
MANY_TYPES = 60


def annotate(reference: AnnData, query: AnnData, n_genes: int = 2000) -> Prediction:
    """The type of largest coefficient, on the reference's `n_genes` most variable genes."""
    profiles, genes = signature(reference, query, n_genes)
    design = np.column_stack([np.ones(len(profiles)), profiles])
    basis, triangle = linalg.qr(design, mode="economic")
    check_independent(design, triangle)
    basis = np.ascontiguousarray(basis.T)
    regressions = rpc_many_types.huber_regressions if len(basis) > MANY_TYPES else huber_regressions
    fits = map_cells(
        lambda rows: regressions(basis, log_normalised(query, genes, rows)),
        query.n_obs,
        CELLS_PER_BLOCK,
    )
    coefficients = np.linalg.solve(triangle, np.concatenate(fits).T).T
    weights = np.maximum(coefficients[:, 1:], 0)
    totals = weights.sum(axis=1, keepdims=True)
    return from_weights(weights / np.where(totals > 0, totals, 1), reference)
