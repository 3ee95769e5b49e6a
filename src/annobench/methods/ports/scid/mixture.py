"""One-dimensional Gaussian mixtures, started, stopped and chosen as mclust does.

The work on each value is in single precision, which is far finer than EM's tolerance.
"""

import math
from typing import Any

import numpy as np

from annobench.support.kernels import kernel

MOST_COMPONENTS = 9
TOLERANCE = 1e-5
EPSILON = float(np.finfo(float).eps)
EXP2_SERIES = tuple(np.float32(math.log(2) ** n / math.factorial(n)) for n in range(6, -1, -1))
LEAST_EXPONENT = np.float32(-90)


@kernel("f4(f4)", fastmath=True, inline="always")
def _exp2_of_negative(exponent: Any) -> Any:
    """To single precision. Unlike the library's, it compiles to vector instructions."""
    exponent = max(exponent, LEAST_EXPONENT)
    whole = np.rint(exponent)
    value = np.float32(0)
    for coefficient in EXP2_SERIES:
        value = value * (exponent - whole) + coefficient
    return value * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


@kernel("f8(f4[::1], f8[:, ::1], f4[:, ::1], f4[::1])", fastmath=True)
def _expect(
    values: np.ndarray, components: np.ndarray, density: np.ndarray, total: np.ndarray
) -> float:
    """Fill in components x values relative densities, and return the log-likelihood."""
    highest = np.full(len(values), np.float32(-1e38))
    for component in range(len(components)):
        share, mean, variance = components[component]
        offset = np.float32(np.log2(share / np.sqrt(2 * np.pi * variance)))
        centre, slope = np.float32(mean), np.float32(0.5 / np.log(2) / variance)
        for cell in range(len(values)):
            distance = values[cell] - centre
            exponent = offset - slope * distance * distance
            density[component, cell] = exponent
            highest[cell] = max(highest[cell], exponent)
    total[:] = 0
    for component in range(len(components)):
        for cell in range(len(values)):
            relative = _exp2_of_negative(density[component, cell] - highest[cell])
            density[component, cell] = relative
            total[cell] += relative
    # A total is between 1 and 9, so a product of 256 can't overflow, and saves their logarithms.
    log_likelihood = 0.0
    for start in range(0, len(values), 256):
        product, exponents = 1.0, 0.0
        for cell in range(np.uint64(start), np.uint64(min(start + 256, len(values)))):
            product *= total[cell]
            exponents += highest[cell]
        log_likelihood += np.log(product) + exponents * np.log(2)
    return log_likelihood


@kernel("void(f4[::1], f8[:, ::1], f4[:, ::1], f4[::1])", fastmath=True)
def _maximise(
    values: np.ndarray, components: np.ndarray, density: np.ndarray, total: np.ndarray
) -> None:
    """Update each component's share, mean and variance."""
    inverse = np.float32(1) / total
    for component in range(len(components)):
        # Sums about the old mean stay precise while a component collapses onto tied values.
        centre = np.float32(components[component, 1])
        size = moment = squares = np.float32(0)
        for cell in range(len(values)):
            membership, distance = density[component, cell] * inverse[cell], values[cell] - centre
            size += membership
            moment += membership * distance
            squares += membership * distance * distance
        shift = np.float64(moment) / size
        components[component] = size / len(values), centre + shift, squares / size - shift**2


@kernel("f8(f4[::1], f8[:, ::1], b1, f4[:, ::1])")
def _fit(
    values: np.ndarray, components: np.ndarray, common_variance: bool, density: np.ndarray
) -> float:
    """The log-likelihood at which EM stops, or minus infinity if the fit collapses."""
    total = np.empty_like(values)
    previous = -np.inf
    while True:
        if common_variance:
            components[:, 2] = (components[:, 0] * components[:, 2]).sum()
        for share, _, variance in components:
            if not (variance > EPSILON and share * len(values) > math.sqrt(EPSILON)):
                return -np.inf
        log_likelihood = _expect(values, components, density, total)
        # EM never loses likelihood, so a loss is rounding, and also ends the fit.
        if not log_likelihood - previous > TOLERANCE * (1 + abs(log_likelihood)):
            return log_likelihood
        previous = log_likelihood
        _maximise(values, components, density, total)


def _starting_components(ordered: np.ndarray, n_bins: int) -> np.ndarray:
    """Share, mean and variance in bins of about equal counts. Tied edges call for a finer grid."""
    positions = np.arange(len(ordered))
    for n_edges in range(n_bins + 1, n_bins * len(ordered) + 2):
        edges = np.unique(np.interp(np.linspace(0, positions[-1], n_edges), positions, ordered))
        if len(edges) > n_bins:
            break
    surplus = max(len(edges) - n_bins - 1, 0)
    edges = np.delete(edges, np.argsort(np.diff(edges), kind="stable")[:surplus])
    bins = np.searchsorted(edges[1:-1], ordered, side="right")
    sizes = np.bincount(bins, minlength=n_bins)
    means = np.bincount(bins, ordered, n_bins) / np.maximum(sizes, 1)
    variances = np.bincount(bins, (ordered - means[bins]) ** 2, n_bins) / np.maximum(sizes, 1)
    return np.column_stack([sizes / len(ordered), means, variances])


def classify(values: np.ndarray, starting_cells: np.ndarray) -> np.ndarray | None:
    """Each value's most probable component in the mixture with the best BIC; None if it has one."""
    centred = values - values.mean()
    start, single = np.sort(centred[starting_cells]), centred.astype(np.float32)
    best_bic, best = -math.inf, np.ones((1, len(values)), dtype=np.float32)
    most = min(MOST_COMPONENTS, len(start)) if start[0] < start[-1] else 0
    for count in range(1, most + 1):
        components = _starting_components(start, count)
        for common_variance, n_parameters in [(True, 2 * count), (False, 3 * count - 1)]:
            density = np.empty((count, len(values)), dtype=np.float32)
            log_likelihood = _fit(single, components.copy(), common_variance, density)
            bic = 2 * log_likelihood - n_parameters * math.log(len(values))
            if bic > best_bic:
                best_bic, best = bic, density
    return best.argmax(axis=0) if len(best) > 1 else None
