"""EpiDISH's constrained projection (CP): each cell as a mixture of the types' profiles."""

import numpy as np
from anndata import AnnData
from scipy.optimize import nnls

from annobench.methods.contract import Prediction
from annobench.methods.ports.cp_signature import check_independent, from_weights, signature
from annobench.methods.steps.expression import log_normalised
from annobench.support.threads import map_cells

CELLS_PER_BLOCK = 256
EXCHANGES = 12
ROUNDING = 1e-12
STEPS_PER_TYPE = 30


def _solve_non_negative(systems: np.ndarray) -> np.ndarray:
    """For each matrix, the x >= 0 that brings `matrix @ x` nearest to (0, ..., 0, 1).

    Exchanging all wrongly zero and wrongly free unknowns at once settles most problems in a few
    rounds, side by side. That can cycle, so an exact solver takes whatever is left.
    """
    count, _, size = systems.shape
    grams = systems.transpose(0, 2, 1) @ systems
    solutions = np.zeros((count, size))
    free = np.zeros((count, size), dtype=bool)
    free[:, -1] = True
    unsettled = np.arange(count)
    for _ in range(EXCHANGES):
        gram, chosen = grams[unsettled], free[unsettled]
        masked = np.where(chosen[:, :, None] & chosen[:, None, :], gram, np.eye(size))
        trial = np.linalg.solve(masked, chosen[:, :, None].astype(np.float64))
        slopes = (gram @ trial)[..., 0] - 1
        wrong = np.where(chosen, trial[..., 0] < 0, slopes < -ROUNDING)
        solutions[unsettled] = trial[..., 0]
        free[unsettled] ^= wrong
        unsettled = unsettled[wrong.any(axis=1)]
        if len(unsettled) == 0:
            break
    target = np.eye(systems.shape[1])[-1]
    for problem in unsettled:
        solutions[problem], _ = nnls(systems[problem], target, maxiter=STEPS_PER_TYPE * size)
    return solutions


def mixture_weights(profiles: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Cells x types: least squares with weights that are not negative and sum to at most 1.

    An all-zero profile takes up the rest, so that the sum is exactly 1 and the residual is
    (profiles - cell) @ weights. As that scales with the weights, a mere penalty on their sum finds
    the right proportions.
    """
    n_genes, n_types = profiles.shape
    systems = np.ones((len(cells), n_genes + 1, n_types + 1))
    systems[:, :-1] = np.pad(profiles, ((0, 0), (0, 1))) - cells[:, :, None]
    systems[:, :-1] /= np.abs(profiles).max()
    weights = _solve_non_negative(systems)
    return weights[:, :-1] / weights.sum(axis=1, keepdims=True)


def annotate(reference: AnnData, query: AnnData, n_genes: int = 2000) -> Prediction:
    """The type of largest weight, on the reference's `n_genes` most variable genes."""
    profiles, genes = signature(reference, query, n_genes)
    check_independent(profiles)
    # What lies outside the profiles' span is the same for all weights, so drop it.
    basis, reduced = np.linalg.qr(profiles)
    weights = map_cells(
        lambda rows: mixture_weights(reduced, log_normalised(query, genes, rows) @ basis),
        query.n_obs,
        CELLS_PER_BLOCK,
    )
    return from_weights(np.concatenate(weights), reference)
