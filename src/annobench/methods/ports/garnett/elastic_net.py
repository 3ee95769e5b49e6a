"""Multinomial regression with a grouped elastic-net penalty, along a path of penalties.

This is the blockwise descent of Simon, Friedman and Hastie (2013) with strong rules. It stops
where glmnet does, because at a loose tolerance the place of stopping shapes the model.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from annobench.methods.ports.garnett import descent
from annobench.methods.ports.garnett.descent import LASSO_SHARE
from annobench.support.kernels import aligned_zeros
from annobench.support.threads import map_threads

MOST_PASSES = 100_000
LEAST_CURVATURE = 1e-6
N_FOLDS = 3
_LANES = 64  # rows are padded to a multiple, so that vector instructions leave no rest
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
        linear = descent.linear_part(values, self.genes, self.coefficients)
        return (linear + self.intercepts[:, None]).argmax(axis=0)


def _padded(rows: int, n_cells: int) -> np.ndarray:
    return aligned_zeros((rows, -(-n_cells // _LANES) * _LANES))


class _Fit:
    """One fit's state, carried from each penalty to the next."""

    def __init__(
        self,
        values: np.ndarray,
        cells: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
        tolerance: float,
    ) -> None:
        n_genes, self.n_cells = len(values), len(cells)
        self.weights, self.centred = _padded(1, len(cells))[0], _padded(n_genes, len(cells))
        self.weights[: len(cells)] = weights / weights.sum()
        self.mean, self.variance = np.empty((2, n_genes))
        descent.centre(values, cells, self.weights, self.centred, self.mean, self.variance)
        self.truth = classes == np.arange(classes.max() + 1)[:, None]
        shares = np.bincount(classes, self.weights[: len(cells)])
        self.threshold = -tolerance * shares @ np.log(shares)
        self.intercepts = np.log(shares)
        self.coefficients = np.zeros((n_genes, len(shares)))
        self.probabilities = np.repeat(shares[:, None], len(cells), axis=1)
        self.is_used, self.entered = np.zeros((2, n_genes), dtype=bool)  # now, and ever
        self.active = np.empty(0, dtype=np.int64)  # those that entered, in that order
        self.passes = 0
        self.residuals, last = (_padded(len(shares), len(cells)) for _ in range(2))
        bounds = last, np.zeros(1), np.full(n_genes, 1e30)
        self.state = self.centred, self.weights, np.sqrt(self.variance), self.residuals, *bounds

    def find_residuals(self) -> None:
        own = slice(self.n_cells)
        self.residuals[:, own] = self.weights[own] * (self.truth - self.probabilities)

    def steeper_than(self, limits: np.ndarray, among: np.ndarray) -> np.ndarray:
        if not among.any():
            return np.empty(0, dtype=np.int64)
        self.find_residuals()
        return descent.steeper_than(*self.state, limits, among)

    def converge(self, genes: np.ndarray, penalty: np.ndarray) -> None:
        """Minimise one quadratic bound on the loss after another, until nothing moves."""
        while self.passes <= MOST_PASSES:
            curvature = (self.probabilities * (1 - self.probabilities)).max()
            if curvature < LEAST_CURVATURE:
                return
            self.find_residuals()
            self.residuals /= np.float32(2 * curvature)
            shift = self.residuals.sum(axis=1)
            self.residuals -= shift[:, None] * self.weights
            self.intercepts += shift
            before = self.coefficients[self.active]
            self._solve_bound(genes, penalty, 2 * curvature)
            used = np.flatnonzero(self.is_used)
            linear = descent.linear_part(self.centred, used, self.coefficients[used])
            linear = linear[:, : self.n_cells] + self.intercepts[:, None]
            self.probabilities = np.exp(linear - linear.max(axis=0))
            self.probabilities /= self.probabilities.sum(axis=0)
            change = self.coefficients[self.active]
            change[: len(before)] -= before
            moved = self.variance[self.active, None] * change**2
            if max(moved.max(initial=0), (shift**2).max()) <= self.threshold:
                return

    def _solve_bound(self, genes: np.ndarray, penalty: np.ndarray, unit: float) -> None:
        def moves(swept: np.ndarray) -> bool:
            self.passes += 1
            model = self.coefficients, self.is_used, self.entered
            change = descent.sweep(*self.state, swept, penalty, unit, *model)
            return change >= self.threshold and self.passes <= MOST_PASSES

        while True:
            known = self.entered.copy()
            moved = moves(genes)
            self.active = np.append(self.active, np.flatnonzero(self.entered > known))
            if not moved:
                return
            while moves(self.active):
                pass

    def model(self) -> Model:
        genes = np.flatnonzero(self.is_used)
        coefficients = self.coefficients[genes]
        return Model(genes, coefficients, self.intercepts - self.mean[genes] @ coefficients)


def fit_path(
    values: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    penalty_factors: np.ndarray,
    tolerance: float,
    is_trained_on: np.ndarray | None = None,
) -> Iterator[Model]:
    """A model for each of `PENALTIES`, until the passes run out. `values` is genes x cells."""
    cells = np.arange(len(classes)) if is_trained_on is None else np.flatnonzero(is_trained_on)
    fit = _Fit(np.ascontiguousarray(values), cells, classes[cells], weights[cells], tolerance)
    factors, varies = penalty_factors / penalty_factors.mean(), fit.variance > 0
    waiting = varies.copy()  # the genes that no sweep has to visit yet
    previous = 0.0
    for penalty in PENALTIES:
        wanted = fit.steeper_than(LASSO_SHARE * (2 * penalty - previous) * factors, waiting)
        while True:
            waiting[wanted] = False
            fit.converge(np.flatnonzero(varies > waiting), penalty * factors)
            wanted = fit.steeper_than(LASSO_SHARE * penalty * factors, waiting)
            if not len(wanted):
                break
        if fit.passes > MOST_PASSES:
            return
        yield fit.model()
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
    data = values, classes, weights, penalty_factors, tolerance

    def errors(fold: int) -> np.ndarray:
        held = folds == fold
        held_values = values.compress(held, axis=1)
        missed = [
            weights[held] @ (model.classify(held_values) != classes[held])
            for model in fit_path(*data, ~held)
        ]
        return np.pad(missed, (0, len(PENALTIES) - len(missed)), mode="edge")

    best = np.sum(map_threads(errors, range(N_FOLDS)), axis=0).round(9).argmin()
    return deque(islice(fit_path(*data), best + 1), maxlen=1).pop()
