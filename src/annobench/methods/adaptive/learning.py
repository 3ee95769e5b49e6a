"""Learning from the reference, and then from a sample of the query."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.methods.adaptive import states
from annobench.methods.adaptive.classifiers import Linear, Ridge, logistic
from annobench.methods.adaptive.depth import at_depth
from annobench.methods.adaptive.features import TINY, largest, logs, normalised, type_means
from annobench.methods.adaptive.neighbours import Neighbourhoods
from annobench.methods.adaptive.platforms import PRIOR_CELLS, gene_factors
from annobench.methods.adaptive.space import Cells, Genes, Space

PROFILE_ROUNDS, QUERY_ROUNDS = 4, 3
NEIGHBOUR_WEIGHT = 1.0  # where the cell has 1: labels to learn from must above all be steady
QUERY_WEIGHT = 0.6  # of the whole query, where the reference has 1
FEW_CELLS = 20  # a query of so many has half of that weight
LOGISTIC_WEIGHT = 0.7  # where ridge regression has 1
MOST_LOGISTIC_WORK = 3e9  # cells x genes x types; past it, ridge regression stands alone
CLEARLY_BETTER = 1.4  # times as much of the query's variance explained
LEAST_BASELINE = 0.1  # of the sample


@dataclass(frozen=True)
class Learned:
    space: Space
    states: list[np.ndarray]
    classifier: Linear
    plain: Linear  # ridge regression that has not seen the query's cells, only its factors
    unadapted: Linear  # nor those
    known_means: np.ndarray  # types x markers: the reference in the query's terms
    precision: np.ndarray  # how often each type's name is right in the reference


def learn(
    known: Cells,
    codes: np.ndarray,
    sample: Cells,
    genes: Genes,
    obs: pd.DataFrame,
    adapt: bool,
    smooth: bool,
) -> Learned:
    learner = _Learner(Space(known, codes, sample, genes), smooth)
    if not adapt:
        return learner.unadapted([])
    space, guesses = learner.space, learner.first_guesses()
    lineages = states.lineages_of(space.profiles)[guesses]
    if not (found := states.find_states(space, lineages, guesses, obs)):
        return learner.adapted(guesses, found)

    # The state leaves the baseline's genes alone, so all of them name its cells.
    is_baseline = learner.baseline(found, lineages)
    settled = np.where(is_baseline, guesses, -1)
    changes = states.changes_in_lineages(space, lineages, guesses, found)

    def without_moved(changes: np.ndarray) -> _Learner:
        kept = genes.without(states.most_moved(changes))
        return _Learner(Space(known, codes, sample, kept), smooth, settled)

    guesses = without_moved(changes).first_guesses()
    # A gene that moves in a lineage and in none of its types only follows the composition.
    changes[states.changes_in(space.markers, guesses, found) == 0] = 0
    return without_moved(changes).adapted(guesses, found)


class _Learner:
    def __init__(self, space: Space, smooth: bool, settled: np.ndarray | None = None) -> None:
        """`settled` has the types of a state's baseline, and -1 for the other cells."""
        self.space, self._smooth = space, smooth
        self._settled = np.full(len(space.values), -1) if settled is None else settled
        self._baseline = slice(None) if settled is None else settled >= 0
        self._no_factors = np.ones(len(space.scales), np.float32)
        self._unadapted = self._ridge(self._no_factors)

    def first_guesses(self) -> np.ndarray:
        guesses = self._guesses(self._unadapted.plain)
        other = self._guesses(self._correlation(self._no_factors))
        guesses = other if self._is_clearly_better(other, guesses) else guesses
        return self._guesses(self._ridge(self._factors(guesses)).plain)

    def baseline(self, found: list[np.ndarray], lineages: np.ndarray) -> np.ndarray:
        """The side of the states whose cells are most like the reference's."""
        likeness = self._correlation(self._no_factors)(self.space.values).max(axis=1)
        likeness -= type_means(likeness[:, None], lineages)[lineages, 0]
        sides = [side for side in (*found, ~np.any(found, axis=0)) if side.mean() > LEAST_BASELINE]
        return max(sides, key=lambda side: likeness[side].mean(), default=np.any(found, axis=0))

    def unadapted(self, found: list[np.ndarray]) -> Learned:
        return self._learned(self._unadapted, self._even(self._unadapted.plain), found)

    def adapted(self, guesses: np.ndarray, found: list[np.ndarray]) -> Learned:
        guesses = self._guesses(self._ridge(self._factors(guesses)).plain)
        ridge = self._ridge(self._factors(guesses))
        # Regression can merge types that the query keeps apart. Mean profiles then get a vote.
        profiles = self._correlation(self._no_factors)
        for _ in range(PROFILE_ROUNDS):
            profiles = self._correlation(self._factors(self._guesses(profiles)))
        vote = self._even(profiles).times(self._is_clearly_better(self._guesses(profiles), guesses))
        model, size = self._even(ridge.plain) + vote, len(guesses)
        for _ in range(QUERY_ROUNDS):
            guesses = self._guesses(model)
            weights = normalised(1 / (np.bincount(guesses)[guesses] + PRIOR_CELLS))
            weights *= QUERY_WEIGHT * size / (size + FEW_CELLS)
            model = self._even(ridge.with_cells(self.space.values, guesses, weights)) + vote
        if self._is_clearly_better(self._guesses(self._unadapted.plain), self._guesses(model)):
            return self.unadapted(found)
        return self._learned(ridge, model, found)

    def _learned(self, ridge: Ridge, model: Linear, found: list[np.ndarray]) -> Learned:
        space = self.space
        if ridge.values.size * len(space.profiles) <= MOST_LOGISTIC_WORK:
            second = logistic(ridge.values, space.codes, space.weights)
            model += self._even(second).times(LOGISTIC_WEIGHT)
        means = type_means(ridge.values, space.codes)
        return Learned(
            space, found, model, ridge.plain, self._unadapted.plain, means, ridge.precision()
        )

    def _ridge(self, factors: np.ndarray) -> Ridge:
        """Fitted to the reference as the query's platform and depth would show it."""
        space = self.space
        depths = float(np.median(space.known_depths)), float(np.median(space.depths))
        values, variances = at_depth(logs(space.known_markers * factors), *depths)
        values *= space.scales
        values -= values.mean(axis=1, keepdims=True)
        squares = np.einsum("ij,ij->i", values, values) + variances @ space.scales**2
        squares = np.maximum(squares, TINY)
        noise = (space.weights / squares) @ variances * space.scales**2
        return Ridge(values / np.sqrt(squares)[:, None], space.codes, space.weights, noise)

    def _correlation(self, factors: np.ndarray) -> Linear:
        profiles = self.space.shapes_of(self.space.profiles * factors)
        return Linear(profiles.T, np.zeros(len(profiles), np.float32))

    def _factors(self, guesses: np.ndarray) -> np.ndarray:
        shares = self.space.markers[self._baseline]
        return gene_factors(shares, guesses[self._baseline], self.space.profiles)

    def _guesses(self, model: Linear) -> np.ndarray:
        scores, landmarks = model(self.space.values), self.space.landmarks
        if self._smooth:
            scores = Neighbourhoods(landmarks, scores).steadied(
                scores, landmarks.of_sample, NEIGHBOUR_WEIGHT
            )
        return np.where(self._settled >= 0, self._settled, scores.argmax(axis=1))

    def _is_clearly_better(self, ours: np.ndarray, theirs: np.ndarray) -> bool:
        """Whether these labels explain much more of the query's variance."""
        values = self.space.values
        centre = values.mean(axis=0)
        first, second = (
            np.bincount(one) @ ((type_means(values, one) - centre) ** 2).sum(axis=1)
            for one in (ours, theirs)
        )
        return bool(first > CLEARLY_BETTER * second)

    def _even(self, model: Linear) -> Linear:
        """Scaled so that the best type leads the second by 1 in the sample's mean cell."""
        lead = np.ptp(largest(model(self.space.values), 2), axis=1).mean()
        return model.times(1 / max(lead, 1e-4))
