"""What the numbers in a matrix are, and the way back from them to counts.

Scaled counts give themselves away: within a cell, all are whole multiples of the value that stands
for one count. That shows the base of a logarithm too, whatever total the cells were scaled to.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse

SAMPLED_CELLS = 500
LARGEST_LOG = 21  # log2 of counts per million stays under 20
LARGEST_NATURAL_LOG = 14.5
BASES = {"ln": np.e, "log2": 2.0, "log10": 10.0}
SMALL_COUNT = 8  # above it, rounding in a text file hides whether a count is whole
LARGEST_LEAST_COUNT = 12
RELATIVE_TOTAL = 10_000

Scale = Literal["counts", "fractional", "per_cell", "relative", "z_scores", "not_finite"]
_WORDS = {
    "counts": "counts",
    "fractional": "fractional counts",
    "per_cell": "counts scaled cell by cell",
    "relative": "normalised values",
    "z_scores": "z-scores or other values scaled gene by gene",
    "not_finite": "missing or infinite values",
}


@dataclass(frozen=True)
class Values:
    """`per_cell` values can be turned back into counts; `relative` ones only into proportions."""

    scale: Scale
    logarithm: str | None = None  # a key of BASES

    def __str__(self) -> str:
        words = _WORDS[self.scale]
        return f"{self.logarithm}(1 + {words})" if self.logarithm else words

    @property
    def usable(self) -> bool:
        return self.scale not in ("z_scores", "not_finite")

    @property
    def are_counts(self) -> bool:
        return self.scale in ("counts", "fractional") and not self.logarithm

    def undo(self, matrix: sparse.csr_matrix) -> sparse.csr_matrix:
        """Each cell on its own, so that blocks of cells give what the whole does."""
        if self.are_counts:
            return matrix
        linear = _without_logarithm(matrix, self.logarithm)
        if self.scale == "counts":
            linear.data = linear.data.round()
        elif self.scale == "per_cell":
            units, is_found = _units(linear)
            counts = linear.data / _for_entries(units, linear)
            linear.data = np.where(_for_entries(is_found, linear), counts.round(), counts)
        else:
            linear.data *= RELATIVE_TOTAL / _for_entries(linear.sum(axis=1).A1, linear)
        return linear.astype(np.float32)


def sample_of(matrix: Any) -> sparse.csr_matrix:
    """Evenly spaced cells of those that hold anything, without the genes that are all gaps."""
    rows = np.arange(matrix.shape[0])
    if sparse.issparse(matrix):
        matrix = matrix.tocsr()
        rows = np.flatnonzero(np.diff(matrix.indptr))
    elif isinstance(matrix, np.ndarray):
        rows = np.flatnonzero(matrix.any(axis=1))
    sample = sparse.csr_matrix(matrix[rows[:: max(1, len(rows) // SAMPLED_CELLS)]], dtype=float)
    sample = sample[:, ~all_gaps(sample)]
    sample.eliminate_zeros()
    return sample[np.diff(sample.indptr) > 0]


def all_gaps(matrix: sparse.csr_matrix) -> np.ndarray:
    """The genes that are missing in some cells and counted in none, as after an outer join."""
    is_gap = np.isnan(matrix.data)
    if not is_gap.any():
        return np.zeros(matrix.shape[1], dtype=bool)
    gaps, counted = (
        np.bincount(matrix.indices[entries], minlength=matrix.shape[1]) > 0
        for entries in (is_gap, ~is_gap & (matrix.data != 0))
    )
    return gaps & ~counted


def kind_of_values(matrix: Any, logarithm: str | None = None) -> Values:
    """`logarithm` is what the file says of its base, for values that do not show it."""
    sample = sample_of(matrix)
    values = sample.data
    if not np.isfinite(values).all():
        return Values("not_finite")
    if (values < 0).any():
        return Values("z_scores")
    if _are_whole(values).all():
        return Values("counts")
    bases = [None, *BASES] if values.max() < LARGEST_LOG else [None]
    linear = {base: _without_logarithm(sample, base) for base in bases}
    for base, candidate in linear.items():
        if candidate.data.min() > 0.5 and _are_whole_if_small(candidate.data, base):
            return Values("counts", base)
    fits = {base: _share_of_multiples(candidate) for base, candidate in linear.items()}
    if fits[best := max(fits, key=fits.__getitem__)] > 0.9:
        if best and _are_rounded(linear[best]):
            return Values("relative", best)
        return _scaled_or_not(linear[best], best)
    spreads = {base: _spread_of_totals(candidate) for base, candidate in linear.items()}
    if spreads[best := min(spreads, key=spreads.__getitem__)] < 0.01:
        return Values("relative", best)
    if _has_unit_variances(matrix, sample):
        return Values("z_scores")
    if len(bases) > 1 and _are_whole(values).mean() < 0.25 and not _lie_near_counts(values):
        usual = "ln" if values.max() < LARGEST_NATURAL_LOG else "log2"
        return Values("relative", logarithm or usual)
    return Values("fractional")


def _scaled_or_not(linear: sparse.csr_matrix, base: str | None) -> Values:
    """Counts with a few fractions among them, as RSEM gives, are mostly multiples of 1."""
    if base is None and _are_whole(linear.data).mean() > 0.5:
        return Values("fractional")
    units = _units(linear)[0]
    is_one_factor = len(units) > 1 and np.ptp(units) < 1e-4 * units.mean()
    return Values("fractional") if base is None and is_one_factor else Values("per_cell", base)


def _are_rounded(linear: sparse.csr_matrix) -> bool:
    """RPKM with two decimals are multiples too: of 0.01, in every cell."""
    digits = -np.log10(_units(linear)[0])
    is_decimal = (digits > 0.5) & (np.abs(digits - digits.round()) < 1e-3)
    return len(digits) > 2 and bool(is_decimal.mean() > 0.5)


def _are_whole(values: np.ndarray, tolerance: float = 1e-4) -> np.ndarray:
    return (np.abs(values - values.round()) < tolerance) & (values > 0.5)


def _are_whole_if_small(values: np.ndarray, base: str | None) -> bool:
    small = values[values < SMALL_COUNT]
    return bool(base) and len(small) > 0 and bool(_are_whole(small, 0.1).all())


def _lie_near_counts(values: np.ndarray) -> bool:
    """Removing ambient RNA leaves each count a little under what it was."""
    return bool((np.ceil(values) - values < 0.25).mean() > 0.6 and np.median(values) <= 2)


def _without_logarithm(matrix: sparse.csr_matrix, logarithm: str | None) -> sparse.csr_matrix:
    linear = matrix.astype(float)
    if logarithm:
        linear.data = np.expm1(linear.data * np.log(BASES[logarithm]))
    return linear


def _for_entries(of_cells: np.ndarray, matrix: sparse.csr_matrix) -> np.ndarray:
    return np.repeat(of_cells, np.diff(matrix.indptr))


def _by_cell(reduction: np.ufunc, entries: np.ndarray, matrix: sparse.csr_matrix) -> np.ndarray:
    has_entries = np.diff(matrix.indptr) > 0
    result = np.ones(matrix.shape[0], dtype=entries.dtype)
    result[has_entries] = reduction.reduceat(entries, matrix.indptr[:-1][has_entries])
    return result


def _units(linear: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's value for one count, and whether one was found. It is mostly the least value."""
    units = _by_cell(np.minimum, linear.data, linear)
    is_found = np.zeros(len(units), dtype=bool)
    for least_count in range(1, LARGEST_LEAST_COUNT + 1):
        open_cells = np.flatnonzero(~is_found)
        part = linear[open_cells] if least_count > 1 else linear
        ratios = part.data / _for_entries(units[open_cells], part)
        is_fine = _are_whole(ratios * least_count, 0.1) | (ratios > SMALL_COUNT)
        found = open_cells[_by_cell(np.logical_and, is_fine, part)]
        units[found] /= least_count
        is_found[found] = True
        if is_found.all():
            break
    return units, is_found


def _share_of_multiples(linear: sparse.csr_matrix) -> float:
    """Of the cells with some small values that differ, those in which they are whole multiples."""
    least = _by_cell(np.minimum, linear.data, linear)
    ratios = linear.data / _for_entries(least, linear)
    telling = _by_cell(np.add, ((ratios > 1.01) & (ratios < SMALL_COUNT)).astype(int), linear) > 2
    if not telling.any():
        return 0
    units, is_found = _units(linear)
    counts = linear.data / _for_entries(units, linear)
    misfit = np.abs(counts - counts.round())[ratios < SMALL_COUNT].mean()
    # Few distinct values can fit a wrong base by chance, but never as closely as the right one.
    return is_found[telling].mean() - misfit - 0.01 * np.mean(least / units - 1)


def _spread_of_totals(linear: sparse.csr_matrix) -> float:
    totals = linear.sum(axis=1).A1
    if len(totals) == 1:  # one cell shows its scaling by a round total
        return abs(np.log10(totals[0]) - np.log10(totals[0]).round()) * 1000
    return totals.std() / totals.mean()


def _has_unit_variances(matrix: Any, sample: sparse.csr_matrix) -> bool:
    """Scaling without centring leaves no negative value."""
    common = sample[:, sample.getnnz(axis=0) > max(20, 0.2 * sample.shape[0])]
    if common.shape[1] < 10:
        return False
    deviations = np.sqrt(common.power(2).mean(axis=0).A1 - common.mean(axis=0).A1 ** 2)
    tolerance = 0.01 if sample.shape[0] == matrix.shape[0] else 0.12
    return bool((np.abs(deviations - 1) < tolerance).mean() > 0.9)
