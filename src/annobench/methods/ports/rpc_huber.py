"""Huber regression with the start, scale and stopping rule of R's `MASS::rlm`.

In a sparse cell the coefficients shrink round after round, so where the rounds stop decides the
answer, and a general robust regression would give another.
"""

import numpy as np

from annobench.support.kernels import kernel

HUBER_CONSTANT = 1.345
NORMAL_MEDIAN_DEVIATION = 0.6745
TOLERANCE = 1e-4
MAX_ROUNDS = 100
# Below this, the outliers' weights are lost in the rounding of 1 - weight, and the fit is noise.
LEAST_MEDIAN = 1e-11
MAX_PROBES = 24
FEW = 24  # values that are quicker to sort than to narrow down further
VECTORISE = {"reassoc", "contract"}


@kernel("f8(f8[::1], f8, f8[::1])")
def median_near(sizes: np.ndarray, guess: float, scratch: np.ndarray) -> float:
    """The exact median of values that are not negative; the better the guess, the quicker.

    Counting the values below a probe takes vector instructions, which selection can't use.
    """
    lower_rank, upper_rank = (len(sizes) - 1) // 2, len(sizes) // 2
    low, high = 0.0, np.inf
    below_low, below_high = 0, len(sizes)
    probe = guess
    for _ in range(MAX_PROBES):
        below = 0
        for index in range(len(sizes)):
            below += sizes[index] < probe
        if below <= lower_rank:
            low, below_low = probe, below
        elif below > upper_rank:
            high, below_high = probe, below
        else:  # the probe lies between the two middle values
            for size in sizes:
                low = max(low, size if size < probe else 0.0)
                high = min(high, size if size >= probe else np.inf)
            return (low + high) / 2
        if below_high - below_low <= FEW:
            break
        # Aim just past the middle, on the side where the bracket is looser.
        looser_above = below_high - upper_rank > lower_rank - below_low
        aim = upper_rank + (FEW // 4 if looser_above else -FEW // 4)
        if high == np.inf:
            probe *= min(2.0, (aim + FEW) / (below + 1))
        else:
            probe = low + (high - low) * (aim - below_low) / (below_high - below_low)

    found = np.uint64(0)
    for index in range(len(sizes)):
        scratch[found] = sizes[index]
        found += np.uint64((sizes[index] >= low) & (sizes[index] < high))
    for index in range(1, np.int64(found)):
        value = scratch[index]
        while index > 0 and scratch[index - 1] > value:
            scratch[index] = scratch[index - 1]
            index -= 1
        scratch[index] = value
    return (scratch[lower_rank - below_low] + scratch[upper_rank - below_low]) / 2


@kernel("f8(f8[::1], f8[::1], i8)", fastmath=VECTORISE)
def _dot(left: np.ndarray, right: np.ndarray, length: int) -> float:
    total = 0.0
    for index in range(length):
        total += left[index] * right[index]
    return total


@kernel("void(f8[:, ::1], f8[::1], f8[::1], f8[::1])", fastmath=VECTORISE)
def _residual_sizes(basis: np.ndarray, cell: np.ndarray, fit: np.ndarray, out: np.ndarray) -> None:
    for gene in range(len(cell)):
        out[gene] = cell[gene]
    for term in range(len(basis)):
        coefficient = fit[term]
        for gene in range(len(cell)):
            out[gene] -= coefficient * basis[term, gene]
    for gene in range(len(cell)):
        out[gene] = abs(out[gene])


@kernel("i8(f8[:, ::1], f8[::1], f8[::1], f8, u4[::1], f8[:, ::1])")
def _gather_outliers(
    basis: np.ndarray,
    cell: np.ndarray,
    sizes: np.ndarray,
    cut: float,
    genes: np.ndarray,
    out: np.ndarray,
) -> int:
    """The basis and, last, the cell, on the genes of weight under 1, times sqrt(1 - weight)."""
    found = np.uint64(0)
    for gene in range(len(sizes)):
        genes[found] = gene
        found += np.uint64(sizes[gene] > cut)
    count, last = int(np.int64(found)), len(basis)
    for index in range(count):
        out[last, index] = sizes[genes[index]]
    for index in range(count):
        out[last, index] = np.sqrt(1 - cut / out[last, index])
    for term in range(last):
        for index in range(count):
            out[term, index] = basis[term, genes[index]] * out[last, index]
    for index in range(count):
        out[last, index] *= cell[genes[index]]
    return count


@kernel("void(f8[:, ::1], i8, f8[:, ::1])", fastmath=VECTORISE)
def _row_products(rows: np.ndarray, length: int, out: np.ndarray) -> None:
    """The lower triangle of `rows @ rows.T`, six entries at a time to save reading."""
    last = len(rows) - 1
    for top in range(0, len(rows), 2):
        bottom = min(top + 1, last)
        for left in range(0, bottom + 1, 3):
            middle, right = min(left + 1, last), min(left + 2, last)
            top_left = top_middle = top_right = bottom_left = bottom_middle = bottom_right = 0.0
            for index in range(length):
                top_left += rows[top, index] * rows[left, index]
                top_middle += rows[top, index] * rows[middle, index]
                top_right += rows[top, index] * rows[right, index]
                bottom_left += rows[bottom, index] * rows[left, index]
                bottom_middle += rows[bottom, index] * rows[middle, index]
                bottom_right += rows[bottom, index] * rows[right, index]
            out[top, left], out[bottom, left] = top_left, bottom_left
            out[top, middle], out[bottom, middle] = top_middle, bottom_middle
            out[top, right], out[bottom, right] = top_right, bottom_right


@kernel("b1(f8[:, ::1], i8, f8[::1], f8[:, ::1])", fastmath=VECTORISE)
def _weighted_fit(
    outliers: np.ndarray, count: int, ordinary: np.ndarray, factor: np.ndarray
) -> bool:
    """Weighted least squares into the last row of `factor`; False if they are singular.

    The normal equations are the identity less the outliers' part. Their right side rides along
    as one more row of the Cholesky factor.
    """
    n_terms = len(ordinary)
    _row_products(outliers, count, factor)
    for row in range(n_terms + 1):
        for column in range(min(row + 1, n_terms)):
            value = ordinary[column] if row == n_terms else np.float64(row == column)
            value -= factor[row, column]
            for index in range(column):
                value -= factor[row, index] * factor[column, index]
            if row != column:
                factor[row, column] = value / factor[column, column]
            elif value > 0:
                factor[row, column] = np.sqrt(value)
            else:
                return False
    for term in range(n_terms - 1, -1, -1):
        factor[n_terms, term] /= factor[term, term]
        for earlier in range(term):
            factor[n_terms, earlier] -= factor[term, earlier] * factor[n_terms, term]
    return True


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1])")
def huber_regressions(basis: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Each cell's coefficients (cells x terms) on an orthonormal basis (terms x genes)."""
    n_terms, n_genes = basis.shape
    fits = np.empty((len(cells), n_terms))
    sizes, scratch = np.empty(n_genes), np.empty(n_genes)
    genes = np.empty(n_genes, dtype=np.uint32)
    outliers = np.empty((n_terms + 1, n_genes))
    factor = np.empty((n_terms + 1, n_terms + 1))
    ordinary = np.empty(n_terms)
    for row in range(len(cells)):
        cell, fit = cells[row], fits[row]
        for term in range(n_terms):
            ordinary[term] = fit[term] = _dot(basis[term], cell, n_genes)
        median = np.sqrt(_dot(cell, cell, n_genes) / n_genes) / 2
        for _ in range(MAX_ROUNDS):
            _residual_sizes(basis, cell, fit, sizes)
            median = median_near(sizes, median, scratch)
            if median <= LEAST_MEDIAN:
                break
            cut = HUBER_CONSTANT * median / NORMAL_MEDIAN_DEVIATION
            count = _gather_outliers(basis, cell, sizes, cut, genes, outliers)
            if not _weighted_fit(outliers, count, ordinary, factor):
                break
            # On an orthonormal basis the residuals move just as far as the coefficients.
            change = 0.0
            for term in range(n_terms):
                change += (factor[n_terms, term] - fit[term]) ** 2
                fit[term] = factor[n_terms, term]
            if np.sqrt(change / max(1e-20, _dot(sizes, sizes, n_genes))) <= TOLERANCE:
                break
    return fits
