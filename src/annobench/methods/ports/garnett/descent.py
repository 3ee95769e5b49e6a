"""The inner loops of the elastic net. Rows of cells are padded with zeros, which weigh nothing.

Nearly all genes have no coefficient, and keep none. A gene's gradient moves by at most its standard
deviation times the residuals' move, so `bounds` shows that for most without measuring them again:
a gradient is no longer than the gene's bound plus its deviation times `travelled`.
"""

import numpy as np

from annobench.support.kernels import kernel

LASSO_SHARE = 0.3
_ROUNDING = 1.001  # single precision must not hide a gradient that just passes its limit
_STATE = "f4[:, ::1], f4[::1], f8[::1], f4[:, ::1], f4[:, ::1], f8[::1], f8[::1]"


@kernel("void(f4[:, ::1], i8[::1], f4[::1], f4[:, ::1], f8[::1], f8[::1])", fastmath=True)
def centre(
    values: np.ndarray,
    cells: np.ndarray,
    weights: np.ndarray,
    centred: np.ndarray,
    mean: np.ndarray,
    variance: np.ndarray,
) -> None:
    """Fills the last three, from these cells. A gene that does not vary gets a variance of 0."""
    for gene in range(len(values)):
        row, total, squares, varies = centred[gene], np.float32(0), np.float32(0), False
        first = values[gene, cells[0]]
        for place in range(len(cells)):
            row[place] = values[gene, np.uint64(cells[place])]
        for place in range(len(cells)):
            total += row[place] * weights[place]
            varies |= row[place] != first
        for place in range(len(cells)):
            row[place] -= total
            squares += row[place] * row[place] * weights[place]
        mean[gene], variance[gene] = total, squares * varies


@kernel("f8(f4[:, ::1], i8, f4[:, ::1], f8[::1])", fastmath=True, inline="always")
def _gradient(centred: np.ndarray, gene: int, residuals: np.ndarray, out: np.ndarray) -> float:
    """Gives its length."""
    squares = 0.0
    for kind in range(len(residuals)):
        total = np.float32(0)
        for cell in range(centred.shape[1]):
            total += residuals[kind, cell] * centred[gene, cell]
        out[kind] = total
        squares += out[kind] ** 2
    return np.sqrt(squares)


@kernel("f8(f4[:, ::1], f8, f4[::1], f4[:, ::1])", fastmath=True)
def _move(residuals: np.ndarray, unit: float, weights: np.ndarray, last: np.ndarray) -> float:
    """How far the residuals, times `unit`, are from `last`, whose place they then take."""
    squares, factor = np.float32(0), np.float32(unit)
    for kind in range(len(residuals)):
        for cell in range(len(weights)):
            now = residuals[kind, cell] * factor
            squares += (now - last[kind, cell]) ** 2 / max(weights[cell], np.float32(1e-30))
            last[kind, cell] = now
    return np.sqrt(squares)


@kernel(
    f"i8[::1]({_STATE}, f8[::1], b1[::1])",
    fastmath=True,
)
def steeper_than(
    centred: np.ndarray,
    weights: np.ndarray,
    deviation: np.ndarray,
    residuals: np.ndarray,
    last: np.ndarray,
    travelled: np.ndarray,
    bounds: np.ndarray,
    limits: np.ndarray,
    among: np.ndarray,
) -> np.ndarray:
    """The genes whose gradient is longer than their limit."""
    travelled[0] += _move(residuals, 1.0, weights, last)
    gradient, found, count = np.empty(len(residuals)), np.empty(len(among), np.int64), 0
    for gene in range(len(among)):
        drift = deviation[gene] * travelled[0]
        if among[gene] and (bounds[gene] + drift) * _ROUNDING > limits[gene]:
            length = _gradient(centred, gene, residuals, gradient)
            bounds[gene], found[count] = length - drift, gene
            count += length > limits[gene]
    return found[:count]


@kernel(
    f"f8({_STATE}, i8[::1], f8[::1], f8, f8[:, ::1], b1[::1], b1[::1])",
    fastmath=True,
)
def sweep(
    centred: np.ndarray,
    weights: np.ndarray,
    deviation: np.ndarray,
    residuals: np.ndarray,
    last: np.ndarray,
    travelled: np.ndarray,
    bounds: np.ndarray,
    genes: np.ndarray,
    penalty: np.ndarray,
    unit: float,
    coefficients: np.ndarray,
    is_used: np.ndarray,
    entered: np.ndarray,
) -> float:
    """Updates each gene's coefficients once, and gives the largest change's effect on the fit.

    The residuals have been divided by `unit`, and so must the penalty be.
    """
    travelled[0] += _move(residuals, unit, weights, last)
    target, largest, further = np.empty(len(residuals)), 0.0, 0.0
    for gene in genes:
        limit = LASSO_SHARE * penalty[gene]
        bound = bounds[gene] + deviation[gene] * (travelled[0] + further)
        if not is_used[gene] and bound * _ROUNDING <= limit:
            continue
        length, variance = _gradient(centred, gene, residuals, target), deviation[gene] ** 2
        bounds[gene] = length * unit + deviation[gene] * (further - travelled[0])
        if not is_used[gene] and length * unit <= limit:
            continue
        length = 0.0
        for kind in range(len(target)):
            target[kind] += coefficients[gene, kind] * variance
            length += target[kind] ** 2
        shrinkage = max(0, 1 - limit / unit / max(np.sqrt(length), 1e-300))
        shrinkage /= variance + (1 - LASSO_SHARE) * penalty[gene] / unit
        is_used[gene], squares = shrinkage > 0, 0.0
        for kind in range(len(target)):
            change = np.float32(target[kind] * shrinkage - coefficients[gene, kind])
            coefficients[gene, kind] = target[kind] * shrinkage
            entered[gene] |= change != 0
            largest = max(largest, variance * change**2)
            squares += float(change**2)
            for cell in range(len(weights)):
                residuals[kind, cell] -= change * weights[cell] * centred[gene, cell]
        further += np.sqrt(squares) * deviation[gene] * unit
    return largest


@kernel("f4[:, ::1](f4[:, ::1], i8[::1], f8[:, ::1])", fastmath=True)
def linear_part(values: np.ndarray, genes: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Classes x cells. `coefficients` has a row for each of `genes`."""
    linear = np.zeros((coefficients.shape[1], values.shape[1]), dtype=np.float32)
    for place, gene in enumerate(genes):
        for kind in range(len(linear)):
            coefficient = np.float32(coefficients[place, kind])
            for cell in range(values.shape[1]):
                linear[kind, cell] += coefficient * values[gene, cell]
    return linear
