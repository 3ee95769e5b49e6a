"""scID's markers: MAST's hurdle test of each type against the rest, from sums over cells."""

from dataclasses import dataclass

import numpy as np
from anndata import AnnData
from scipy import optimize, sparse, special

from annobench.methods.steps.expression import SIZE_FACTOR, cell_totals, entry_logs, type_codes
from annobench.support.kernels import kernel
from annobench.support.threads import blocks

CELLS_PER_BLOCK = 16
LEAST_CELLS = 3
LEAST_DETECTION = 0.1
LEAST_LOG_FOLD_CHANGE = 0.5
LARGEST_P_VALUE = 0.01
CENTRE_PRIOR_SCALE = 10
EFFECT_PRIOR_SCALE = 2.5


@dataclass(frozen=True)
class _Group:
    """Some cells' sums for each gene."""

    size: int
    detected: np.ndarray
    unlogged: np.ndarray
    total: np.ndarray
    squares: np.ndarray

    @property
    def residual_squares(self) -> np.ndarray:
        """Of the positive values about their mean."""
        return np.maximum(self.squares - self.total**2 / np.maximum(self.detected, 1), 0)


@kernel("void(f4[::1], i4[::1], i8[::1], f8[::1], f8[::1], i8[::1], f8[:, :, ::1])")
def _add_cells(
    counts: np.ndarray,
    genes: np.ndarray,
    indptr: np.ndarray,
    logs: np.ndarray,
    totals: np.ndarray,
    codes: np.ndarray,
    sums: np.ndarray,
) -> None:
    for cell in range(len(codes)):
        factor, target = SIZE_FACTOR / totals[cell], sums[codes[cell]]
        for entry in range(np.uint64(indptr[cell]), np.uint64(indptr[cell + 1])):
            value, gene = logs[entry - np.uint64(indptr[0])], np.uint32(genes[entry])
            target[gene, 0] += 1
            target[gene, 1] += counts[entry] * factor
            target[gene, 2] += value
            target[gene, 3] += value**2


def _sum_by_type(counts: sparse.csr_matrix, codes: np.ndarray) -> np.ndarray:
    """Types x genes x the four sums of a `_Group`."""
    sums, totals = np.zeros((codes.max() + 1, counts.shape[1], 4)), cell_totals(counts)
    for rows in blocks(len(codes), CELLS_PER_BLOCK):
        indptr = counts.indptr[rows.start : rows.stop + 1].astype(np.int64)
        logs = entry_logs(counts, totals, rows)
        _add_cells(counts.data, counts.indices, indptr, logs, totals[rows], codes[rows], sums)
    return sums


def _logistic_deviance(detected: np.ndarray, sizes: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Each gene's deviance after a logistic fit to genes x groups, with normal shrinkage.

    `design` is groups x coefficients, each column in units of its prior's scale.
    """
    start = special.logit((detected + 0.5) / (sizes + 1))
    coefficients = start @ np.linalg.pinv(design).T
    products = design[:, :, None] * design[:, None, :]
    for _ in range(100):
        share = special.expit(coefficients @ design.T)
        gradient = (detected - sizes * share) @ design - coefficients
        curvature = np.tensordot(sizes * share * (1 - share), products, 1)
        step = np.linalg.solve(curvature + np.eye(design.shape[1]), gradient[..., None])[..., 0]
        logit_change = np.abs(step @ design.T).max(axis=1, keepdims=True)
        coefficients += step / np.maximum(logit_change, 1)
        if logit_change.max() < 1e-6:
            break
    logits = coefficients @ design.T
    return 2 * (sizes * np.logaddexp(0, logits) - detected * logits).sum(axis=1)


def _detection_statistic(inside: _Group, outside: _Group) -> np.ndarray:
    sizes = np.array([inside.size, outside.size])
    detected = np.column_stack([inside.detected, outside.detected])
    centred_group = np.array([1, 0]) - inside.size / sizes.sum()
    design = np.column_stack([np.full(2, CENTRE_PRIOR_SCALE), EFFECT_PRIOR_SCALE * centred_group])
    pooled = detected.sum(axis=1, keepdims=True), sizes.sum(keepdims=True), design[:1, :1]
    return _logistic_deviance(*pooled) - _logistic_deviance(detected, sizes, design)


def _variance_prior_rate(both: _Group) -> float:
    """The rate of the gamma prior on precisions that best explains these genes' spread."""
    usable = both.detected > 1
    half_freedom = (both.detected[usable] - 1) / 2
    half_squares = both.residual_squares[usable] / 2

    def loss(prior: np.ndarray) -> tuple[float, list[float]]:
        shape, rate = prior
        posterior_shape, spread = half_freedom + shape, np.log1p(half_squares / rate)
        value = special.betaln(half_freedom, shape) + half_freedom * np.log(rate)
        by_shape = special.digamma(shape) - special.digamma(posterior_shape) + spread
        by_rate = (half_freedom - posterior_shape * half_squares / (rate + half_squares)) / rate
        return (value + posterior_shape * spread).sum(), [by_shape.sum(), by_rate.sum()]

    bounds = [(0.001, None)] * 2
    return optimize.minimize(loss, [1, 1], jac=True, method="L-BFGS-B", bounds=bounds).x[1]


def _hurdle_p_values(inside: _Group, outside: _Group, both: _Group) -> np.ndarray:
    # The prior's shape cancels from the ratio of the two variances.
    prior_squares = 2 * _variance_prior_rate(both)
    within = inside.residual_squares + outside.residual_squares
    ratio = (both.residual_squares + prior_squares) / (within + prior_squares)
    has_level = (inside.detected > 0) & (outside.detected > 0) & (both.detected > 3)
    statistic = _detection_statistic(inside, outside) + has_level * both.detected * np.log(ratio)
    return special.chdtrc(1 + has_level, np.maximum(statistic, 0))


def find_markers(reference: AnnData) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each type, the columns of its markers, up or down, and their p-values."""
    codes, _ = type_codes(reference)
    by_type = _sum_by_type(reference.X, codes)
    overall = by_type.sum(axis=0)

    def markers_of(sums: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        sides = [(size, sums), (len(codes) - size, overall - sums), (len(codes), overall)]
        if min(size, len(codes) - size) < LEAST_CELLS:
            return np.empty(0, dtype=int), np.empty(0)
        groups = [_Group(n_cells, *table.T) for n_cells, table in sides[:2]]
        detection = np.maximum(*((group.detected / group.size).round(3) for group in groups))
        change = np.subtract(*(np.log1p(group.unlogged / group.size) for group in groups))
        tested = np.flatnonzero(
            (detection >= LEAST_DETECTION) & (np.abs(change) >= LEAST_LOG_FOLD_CHANGE)
        )
        if not len(tested):
            return tested, np.empty(0)
        p_values = _hurdle_p_values(*(_Group(n, *table[tested].T) for n, table in sides))
        return tested[p_values < LARGEST_P_VALUE], p_values[p_values < LARGEST_P_VALUE]

    return [markers_of(*each) for each in zip(by_type, np.bincount(codes), strict=True)]
