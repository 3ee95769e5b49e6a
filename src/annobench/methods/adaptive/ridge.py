"""Ridge regression of each type's membership on the cells' shapes, in closed form."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from annobench.methods.adaptive.features import averager, members, shapes, unit_rows

PENALTY = 5  # times a gene's mean variance
GENE_SCALING = 0.25  # 0 leaves the genes as they are, and 1 gives all the same variance
QUERY_WEIGHT = 0.6  # of the whole query, where the reference has 1
PRIOR_CELLS = 5
UNMIXING_PENALTY = 0.2


@dataclass(frozen=True)
class Classifier:
    weights: np.ndarray  # genes x types
    of_types: np.ndarray  # types x types: the scores of each type's mean cell
    unmixing: np.ndarray

    def directions(self, scores: np.ndarray) -> np.ndarray:
        """Unit vectors in which similar types lie as far apart as unlike ones."""
        return unit_rows(scores @ self.unmixing)


class Ridge:
    """Every type of the reference weighs the same, whatever its size."""

    def __init__(self, logs: np.ndarray, codes: np.ndarray) -> None:
        average = averager(codes)
        self.n_types = average.shape[0]
        each = (1 / np.bincount(codes)[codes] / self.n_types).astype(np.float32)
        deviations = np.sqrt(each @ (logs - each @ logs) ** 2)
        self._scales = (deviations + 0.1 * deviations.mean() + 1e-6) ** -GENE_SCALING
        values = shapes(logs * self._scales)
        self._centre = each @ values
        values -= self._centre
        self._means = average @ values
        self._scatter = _scatter(values, each)
        penalty = PENALTY * np.trace(self._scatter) / len(self._scatter) + 1e-6
        self._scatter[np.diag_indices_from(self._scatter)] += penalty
        self.plain = self._solve(self._scatter, self._means / self.n_types, self._means)
        self.reliability = self._left_out_precision(values, codes, each)

    def values(self, logs: np.ndarray) -> np.ndarray:
        return shapes(logs * self._scales) - self._centre

    def with_query(self, values: np.ndarray, guesses: np.ndarray) -> Classifier:
        """Fitted to both sides. A large type of the query weighs only the root of its size."""
        each = (np.bincount(guesses)[guesses] + PRIOR_CELLS) ** -0.5
        each = (QUERY_WEIGHT * each / each.sum()).astype(np.float32)
        own = members(guesses, self.n_types, each)
        sums = self._means / self.n_types + own @ values
        means = sums / (1 / self.n_types + own.sum(axis=1).A)
        scatter = self._scatter + _scatter(values, each)
        return self._solve(scatter, sums - sums.mean(axis=0), means)

    def _solve(self, scatter: np.ndarray, sums: np.ndarray, means: np.ndarray) -> Classifier:
        weights = linalg.cho_solve(linalg.cho_factor(scatter), sums.T)
        of_types = means @ weights
        unmixing = linalg.inv(of_types + UNMIXING_PENALTY * np.eye(self.n_types, dtype=np.float32))
        return Classifier(weights, of_types, unmixing)

    def _left_out_precision(
        self, values: np.ndarray, codes: np.ndarray, each: np.ndarray
    ) -> np.ndarray:
        """How often each type's name is right in the reference, for cells left out of the fit."""
        root = linalg.cholesky(self._scatter, lower=True)
        leverage = each * (linalg.solve_triangular(root, values.T, lower=True) ** 2).sum(axis=0)
        scores = values @ self.plain.weights
        scores[np.arange(len(codes)), codes] -= leverage + each
        guesses = scores.argmax(axis=1)
        given = np.bincount(guesses, minlength=self.n_types)
        right = np.bincount(guesses, guesses == codes, minlength=self.n_types)
        return (right + 4) / (given + 5)


def _scatter(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weighted = values * np.sqrt(weights)[:, None]
    return weighted.T @ weighted
