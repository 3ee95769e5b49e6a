"""The rounds of `rpc_huber`, for many types and a block of cells at once.

Solving a round's normal equations outright takes time with the square of the types. Conjugate
gradients need only matrix products, and each round's step starts from the one before it.
"""

import numpy as np

from annobench.methods.ports.rpc_huber import (
    HUBER_CONSTANT,
    MAX_ROUNDS,
    NORMAL_MEDIAN_DEVIATION,
    TOLERANCE,
)
from annobench.support.kernels import kernel

STEP_TOLERANCE = 0.005  # the next round makes up for what a step misses
MOST_ITERATIONS = 200


def huber_regressions(basis: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Each cell's coefficients (cells x terms) on an orthonormal basis (terms x genes)."""
    fits, single = cells @ basis.T, basis.astype(np.float32)
    active, residuals = np.arange(len(cells)), cells - fits @ basis
    steps, moves = np.zeros(fits.shape, np.float32), np.zeros(cells.shape, np.float32)
    for _ in range(MAX_ROUNDS):
        middle = np.sort(np.abs(residuals).astype(np.float32), axis=1)
        medians = (middle[:, (cells.shape[1] - 1) // 2] + middle[:, cells.shape[1] // 2]) / 2
        weights, pulls, squares = _weigh(residuals, medians.astype(float))
        steps, moves = _solve(single, weights, pulls, steps, moves)
        # In units of the median, so that single precision holds however far the fit shrinks.
        change = steps * medians[:, None].astype(float)
        fits[active] += change
        going = np.vecdot(change, change) > TOLERANCE**2 * np.maximum(squares, 1e-20)
        active, steps, moves = active[going], steps[going], moves[going]
        if not len(active):
            break
        residuals = cells[active] - fits[active] @ basis
    return fits


@kernel("Tuple((f4[:, ::1], f4[:, ::1], f8[::1]))(f8[:, ::1], f8[::1])", fastmath={"reassoc"})
def _weigh(residuals: np.ndarray, medians: np.ndarray) -> tuple:
    weights = np.ones(residuals.shape, np.float32)
    pulls, squares = np.zeros(residuals.shape, np.float32), np.zeros(len(medians))
    cut = np.float32(HUBER_CONSTANT / NORMAL_MEDIAN_DEVIATION)
    for cell in np.flatnonzero(medians > 0):
        scale, total = 1 / medians[cell], 0.0
        for gene in range(residuals.shape[1]):
            value = np.float32(residuals[cell, gene] * scale)
            weights[cell, gene] = cut / max(abs(value), cut)
            pulls[cell, gene] = min(max(value, -cut), cut)
            total += residuals[cell, gene] ** 2
        squares[cell] = total
    return weights, pulls, squares


def _solve(
    basis: np.ndarray, weights: np.ndarray, pulls: np.ndarray, steps: np.ndarray, moves: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's step in its coefficients, and what that moves in its genes."""
    weighted = weights * moves
    gain = np.vecdot(pulls, moves)
    lengths = _ratio(gain, np.vecdot(weighted, moves))
    steps, moves = steps * lengths, moves * lengths
    rest = (pulls - weighted * lengths) @ basis.T
    going, directions, sizes = np.arange(len(steps)), rest.copy(), np.vecdot(rest, rest)
    gain = gain * lengths[:, 0]
    for _ in range(MOST_ITERATIONS):
        moved = directions @ basis
        weighted = weights * moved
        lengths = _ratio(sizes, np.vecdot(weighted, moved))
        steps[going] += lengths * directions
        moves[going] += lengths * moved
        gain += lengths[:, 0] * sizes
        if not (is_open := lengths[:, 0] * sizes > STEP_TOLERANCE**2 * gain).any():
            break
        going, weights, gain = going[is_open], weights[is_open], gain[is_open]
        rest = rest[is_open] - lengths[is_open] * (weighted[is_open] @ basis.T)
        before, sizes = sizes[is_open], np.vecdot(rest, rest)
        directions = rest + _ratio(sizes, before) * directions[is_open]
    return steps, moves


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)[:, None]
