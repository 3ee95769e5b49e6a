"""Multinomial regression with a grouped elastic-net penalty, along a path of penalties.

This is the blockwise descent of Simon, Friedman and Hastie (2013) with strong rules. It stops
where glmnet does, because at a loose tolerance the place of stopping shapes the model.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import softmax

from annobench.support.kernels import kernel
from annobench.support.threads import map_threads

LASSO_SHARE = 0.3
MOST_PASSES = 100_000
LEAST_CURVATURE = 1e-6
N_FOLDS = 3
PENALTIES = np.concatenate(
    [
        [100_000, 50_000],
        *(np.arange(top, 0, -step) for top, step in [(10_000, 200), (100, 20), (10, 2)]),
        [1, 0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.01, 0.005, 0.001, 0.0005, 0.0001],
    ]
)


@dataclass(frozen=True)
class Model:
    """A linear model of some of the genes."""

    genes: np.ndarray
    coefficients: np.ndarray  # genes x classes
    intercepts: np.ndarray

    def classify(self, values: np.ndarray) -> np.ndarray:
        """Each cell's most probable class, from the values of all genes x cells."""
        return (values[self.genes].T @ self.coefficients + self.intercepts).argmax(axis=1)


@kernel("f4(f4[::1], f4[::1])", fastmath=True, inline="always")
def _dot(one: np.ndarray, other: np.ndarray) -> np.float32:
    total = np.float32(0)
    for cell in range(len(one)):
        total += one[cell] * other[cell]
    return total


@kernel(
    "f8(f4[:, ::1], f4[::1], f8[::1], i8[::1], f8[::1], f4[:, ::1], f8[:, ::1], b1[::1])",
    fastmath=True,
)
def _sweep(
    centred: np.ndarray,
    weights: np.ndarray,
    variance: np.ndarray,
    genes: np.ndarray,
    penalty: np.ndarray,
    residuals: np.ndarray,
    coefficients: np.ndarray,
    entered: np.ndarray,
) -> float:
    """Update each gene's coefficients once, and return the largest change's effect on the fit."""
    n_classes, n_cells = residuals.shape
    target = np.empty(n_classes)
    largest = 0.0
    for gene in genes:
        length = 0.0
        for kind in range(n_classes):
            gradient = _dot(residuals[kind], centred[gene])
            target[kind] = gradient + coefficients[gene, kind] * variance[gene]
            length += target[kind] ** 2
        shrinkage = max(0, 1 - LASSO_SHARE * penalty[gene] / max(np.sqrt(length), 1e-300))
        shrinkage /= variance[gene] + (1 - LASSO_SHARE) * penalty[gene]
        for kind in range(n_classes):
            change = np.float32(target[kind] * shrinkage - coefficients[gene, kind])
            if change == 0:
                continue
            entered[gene] = True
            coefficients[gene, kind] = target[kind] * shrinkage
            largest = max(largest, variance[gene] * change**2)
            for cell in range(n_cells):
                residuals[kind, cell] -= change * weights[cell] * centred[gene, cell]
    return largest


@kernel("f4[:, ::1](f4[:, ::1], i8[::1], f8[:, ::1])", fastmath=True)
def _linear_part(centred: np.ndarray, genes: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    linear = np.zeros((coefficients.shape[1], centred.shape[1]), dtype=np.float32)
    for gene in genes:
        for kind in range(len(linear)):
            coefficient = np.float32(coefficients[gene, kind])
            if coefficient != 0:
                for cell in range(centred.shape[1]):
                    linear[kind, cell] += coefficient * centred[gene, cell]
    return linear


@kernel("f8[::1](f4[:, ::1], i8[::1], f4[:, ::1])", fastmath=True)
def _gradient_lengths(centred: np.ndarray, genes: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    squares = np.zeros(len(genes))
    for place, gene in enumerate(genes):
        for kind in range(len(residuals)):
            squares[place] += _dot(residuals[kind], centred[gene]) ** 2
    return np.sqrt(squares)


class _Descent:
    """One fit's state, carried from each penalty to the next."""

    def __init__(
        self, values: np.ndarray, classes: np.ndarray, weights: np.ndarray, tolerance: float
    ) -> None:
        self.weights = (weights / weights.sum()).astype(np.float32)
        self.mean = np.einsum("gc,c->g", values, self.weights)
        self.centred = np.subtract(values, self.mean[:, None], order="C")
        variance = np.einsum("gc,gc,c->g", self.centred, self.centred, self.weights)
        self.variance = variance.astype(float)
        self.varies = np.ptp(values, axis=1) > 0
        self.truth = classes == np.arange(classes.max() + 1)[:, None]
        shares = np.bincount(classes, self.weights)
        self.threshold = -tolerance * shares @ np.log(shares)
        self.intercepts = np.log(shares)
        self.coefficients = np.zeros((len(values), len(shares)))
        self.probabilities = np.repeat(shares[:, None], len(classes), axis=1)
        self.entered = np.zeros(len(values), dtype=bool)
        self.active = np.empty(0, dtype=np.int64)  # the same genes, in order of entry
        self.passes = 0
        self.lengths = np.sqrt(np.einsum("gc,gc->g", self.centred, self.centred))
        self.last_residuals = self.residuals()
        self.gradient_bound = np.full(len(values), np.inf)

    def residuals(self) -> np.ndarray:
        return (self.weights * (self.truth - self.probabilities)).astype(np.float32)

    def steeper_than(self, limits: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Which genes have a gradient longer than their limit.

        A gradient moves by at most the gene's length times the residuals' move, so most of them
        need not be measured again.
        """
        residuals = self.residuals()
        move = (residuals - self.last_residuals).astype(float)
        self.gradient_bound += self.lengths * np.sqrt(np.linalg.eigvalsh(move @ move.T)[-1])
        self.last_residuals = residuals
        doubtful = np.flatnonzero(among & (self.gradient_bound > limits))
        self.gradient_bound[doubtful] = _gradient_lengths(self.centred, doubtful, residuals)
        return among & (self.gradient_bound > limits)

    def converge(self, genes: np.ndarray, penalty: np.ndarray) -> None:
        """Minimise one quadratic bound on the loss after another, until nothing moves."""
        while self.passes <= MOST_PASSES:
            curvature = (self.probabilities * (1 - self.probabilities)).max()
            if curvature < LEAST_CURVATURE:
                return
            residuals = self.residuals() / np.float32(2 * curvature)
            shift = residuals.sum(axis=1)
            residuals -= shift[:, None] * self.weights
            self.intercepts += shift
            before = self.coefficients[genes]
            self._solve_bound(genes, penalty / (2 * curvature), residuals)
            linear = _linear_part(self.centred, self.active, self.coefficients)
            self.probabilities = softmax(linear + self.intercepts[:, None], axis=0)
            moved = self.variance[genes, None] * (self.coefficients[genes] - before) ** 2
            if max(moved.max(initial=0), (shift**2).max()) <= self.threshold:
                return

    def _solve_bound(self, genes: np.ndarray, penalty: np.ndarray, residuals: np.ndarray) -> None:
        def moves(swept: np.ndarray) -> bool:
            self.passes += 1
            data = self.centred, self.weights, self.variance
            change = _sweep(*data, swept, penalty, residuals, self.coefficients, self.entered)
            return change >= self.threshold and self.passes <= MOST_PASSES

        while True:
            known = self.entered.copy()
            moved = moves(genes)
            self.active = np.append(self.active, np.flatnonzero(self.entered & ~known))
            if not moved:
                return
            while moves(self.active):
                pass

    def model(self) -> Model:
        genes = np.flatnonzero(self.coefficients.any(axis=1))
        coefficients = self.coefficients[genes]
        return Model(genes, coefficients, self.intercepts - self.mean[genes] @ coefficients)


def fit_path(
    values: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    penalty_factors: np.ndarray,
    tolerance: float,
) -> Iterator[Model]:
    """A model for each of `PENALTIES`, until the passes run out. `values` is genes x cells."""
    descent = _Descent(values, classes, weights, tolerance)
    factors = penalty_factors / penalty_factors.mean()
    waiting = descent.varies.copy()  # the genes that no sweep has to visit yet
    previous = 0.0
    for penalty in PENALTIES:
        wanted = descent.steeper_than(LASSO_SHARE * (2 * penalty - previous) * factors, waiting)
        while True:
            waiting &= ~wanted
            descent.converge(np.flatnonzero(descent.varies & ~waiting), penalty * factors)
            wanted = descent.steeper_than(LASSO_SHARE * penalty * factors, waiting)
            if not wanted.any():
                break
        if descent.passes > MOST_PASSES:
            return
        yield descent.model()
        previous = penalty


def cross_validated(
    values: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    penalty_factors: np.ndarray,
    folds: np.ndarray,
    tolerance: float,
) -> Model:
    """The model with the largest penalty of those that misclassify the least weight."""

    def errors(fold: int) -> np.ndarray:
        held = folds == fold
        training = values.compress(~held, axis=1), classes[~held], weights[~held]
        held_values = values.compress(held, axis=1)
        missed = [
            weights[held] @ (model.classify(held_values) != classes[held])
            for model in fit_path(*training, penalty_factors, tolerance)
        ]
        return np.pad(missed, (0, len(PENALTIES) - len(missed)), mode="edge")

    best = np.sum(map_threads(errors, range(N_FOLDS)), axis=0).round(9).argmin()
    path = fit_path(values, classes, weights, penalty_factors, tolerance)
    return deque(islice(path, best + 1), maxlen=1).pop()
