"""One-dimensional Gaussian mixtures, started, stopped and chosen as mclust does."""

import math

import numpy as np

from annobench.parallel import kernel

MOST_COMPONENTS = 9
TOLERANCE = 1e-5
EPSILON = float(np.finfo(float).eps)
REORDER = {"reassoc", "contract", "nsz", "arcp"}
EXP_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@kernel("f8(f8)", fastmath={"contract"})
def _exp_of_negative(exponent: float) -> float:
    """Good to 1e-13 down to -40, which is as good as 0. Unlike `exp`, it is vectorised."""
    reduced = max(exponent, -40.0) / 128
    value = 0.0
    for coefficient in EXP_SERIES:
        value = value * reduced + coefficient
    for _ in range(7):
        value *= value
    return value


@kernel("f8(f8[::1], f8[:, ::1], f8[:, ::1])", fastmath=REORDER)
def _expect(values: np.ndarray, components: np.ndarray, membership: np.ndarray) -> float:
    """Fill in components x values probabilities, and return the log-likelihood."""
    highest = np.full(len(values), -np.inf)
    for component in range(len(components)):
        share, mean, variance = components[component]
        offset, row = np.log(share / np.sqrt(2 * np.pi * variance)), membership[component]
        for cell in range(len(values)):
            row[cell] = offset - (values[cell] - mean) ** 2 / (2 * variance)
            highest[cell] = max(highest[cell], row[cell])
    total = np.zeros(len(values))
    for component in range(len(components)):
        row = membership[component]
        for cell in range(len(values)):
            row[cell] = _exp_of_negative(row[cell] - highest[cell])
            total[cell] += row[cell]
    inverse = 1 / total
    for component in range(len(components)):
        row = membership[component]
        for cell in range(len(values)):
            row[cell] *= inverse[cell]
    # A total is between 1 and 9, so a product of 256 can't overflow, and saves their logarithms.
    log_likelihood = highest.sum()
    for start in range(0, len(values), 256):
        log_likelihood += np.log(total[start : start + 256].prod())
    return log_likelihood


@kernel("f8[:, ::1](f8[::1], f8[:, ::1], b1)", fastmath=REORDER)
def _maximise(values: np.ndarray, membership: np.ndarray, common_variance: bool) -> np.ndarray:
    """Each component's share, mean and variance."""
    components = np.empty((len(membership), 3))
    for component in range(len(membership)):
        row = membership[component]
        size = total = squares = 0.0
        for cell in range(len(values)):
            size += row[cell]
            total += row[cell] * values[cell]
        mean = total / size
        for cell in range(len(values)):
            squares += row[cell] * (values[cell] - mean) ** 2
        components[component] = size / len(values), mean, squares / size
    if common_variance:
        components[:, 2] = (components[:, 0] * components[:, 2]).sum()
    return components


def _fit(
    values: np.ndarray, components: np.ndarray, common_variance: bool
) -> tuple[float, np.ndarray]:
    """The BIC and memberships that EM reaches. A fit that collapses has a BIC of minus infinity."""
    membership = np.empty((len(components), len(values)))
    n_parameters = 2 * len(components) if common_variance else 3 * len(components) - 1
    previous = -math.inf
    while True:
        least_share, _, least_variance = components.min(axis=0)
        if not (least_variance > EPSILON and least_share * len(values) > math.sqrt(EPSILON)):
            return -math.inf, membership
        log_likelihood = _expect(values, components, membership)
        if abs(log_likelihood - previous) <= TOLERANCE * (1 + abs(log_likelihood)):
            return 2 * log_likelihood - n_parameters * math.log(len(values)), membership
        previous = log_likelihood
        components = _maximise(values, membership, common_variance)


def _quantile_bins(ordered: np.ndarray, n_bins: int) -> np.ndarray:
    """Bins x values indicators of about equal counts. Tied edges call for a finer grid."""
    positions = np.arange(len(ordered))
    for n_edges in range(n_bins + 1, n_bins * len(ordered) + 2):
        edges = np.unique(np.interp(np.linspace(0, positions[-1], n_edges), positions, ordered))
        if len(edges) > n_bins:
            break
    surplus = max(len(edges) - n_bins - 1, 0)
    edges = np.delete(edges, np.argsort(np.diff(edges), kind="stable")[:surplus])
    bins = np.searchsorted(edges[1:-1], ordered, side="right")
    return (bins == np.arange(n_bins)[:, None]).astype(float)


def classify(values: np.ndarray, starting_cells: np.ndarray) -> np.ndarray:
    """Each value's most probable component, in the mixture with the best BIC."""
    start = np.sort(values[starting_cells])
    best_bic, best = -math.inf, np.ones((1, len(values)))
    if start[0] < start[-1]:
        for n_components in range(1, min(MOST_COMPONENTS, len(start)) + 1):
            bins = _quantile_bins(start, n_components)
            for common_variance in (True, False):
                components = _maximise(start, bins, common_variance)
                bic, membership = _fit(values, components, common_variance)
                if bic > best_bic:
                    best_bic, best = bic, membership
    return best.argmax(axis=0)
