"""Whether a cell is best explained as the sum of two unlike types."""

import numpy as np
import pandas as pd
from scipy import sparse

from annobench.methods.adaptive.classifiers import Linear
from annobench.methods.adaptive.depth import count_units
from annobench.methods.adaptive.features import (
    TINY,
    picked,
    row_shares,
    shares,
    type_means,
    unit_rows,
    with_values,
)
from annobench.methods.adaptive.learning import Learned
from annobench.methods.adaptive.states import lineages_of

PRIOR_CELLS = 3
LEAST_CELLS = 5  # of a type in the sample, for it to be half of a doublet
MAD_TO_SD = 1.48
# Only a cell that is this far on the way to a second type, in parts and in deviations, is tested.
LEAST_PART, LEAST_DEVIATIONS = 0.15, 1.5
MOST_DEVIATIONS, MOST_SIZE = 8, 1.5
PARTNER_SHARE = 0.4  # of a doublet's counts


class Mixtures:
    """Each type's mean cell in the query, and how far its single cells stray towards another's."""

    def __init__(self, learned: Learned, counts: sparse.csr_matrix, guesses: np.ndarray) -> None:
        space, n_types = learned.space, len(learned.known_means)
        sizes = np.bincount(guesses, minlength=n_types).astype(np.float32)[:, None]
        means = sizes * type_means(space.values, guesses, n_types)
        directions = unit_rows(means + PRIOR_CELLS * learned.known_means)
        self.likeness = Linear(directions.T, np.zeros(n_types, np.float32))
        self._cosines = directions @ directions.T
        self._sines = np.sqrt(np.maximum(1 - self._cosines**2, 1e-4))

        likeness = self.likeness(space.values)
        towards, detected = self._towards(likeness, guesses), np.diff(counts.indptr)
        self._own, self._detected = np.ones((2, n_types), np.float32)
        self._middles, spreads = np.zeros((2, n_types, n_types), np.float32)
        for code, cells in pd.Series(guesses).groupby(guesses).indices.items():
            self._own[code] = np.median(likeness[cells, code])
            self._detected[code] = np.median(detected[cells])
            self._middles[code] = np.median(towards[cells], axis=0)
            spreads[code] = np.median(np.abs(towards[cells] - self._middles[code]), axis=0)
        # No cell is steadier than chance allows, in a direction that it has nothing to do with.
        least = np.sqrt(np.maximum(1 - self._own**2, 0.01) / len(space.scales))
        self._spreads = np.maximum(MAD_TO_SD * spreads, least[:, None])
        # Between types of one lineage lie real cells too.
        is_present, lineages = sizes >= LEAST_CELLS, lineages_of(space.profiles)
        self._can_pair = is_present & is_present.T & (lineages != lineages[:, None])

        self._is_marker = space.genes.is_marker
        rates = type_means(shares(self._damped(counts), 1), guesses, n_types)
        self._rates = row_shares(rates + 1e-6)

    def partners(self, likeness: np.ndarray, best: np.ndarray) -> dict[str, np.ndarray]:
        """Each cell's likeliest second type. `deviations` is 0 where that explains too little."""
        beyond = (self._towards(likeness, best) - self._middles[best]) * self._can_pair[best]
        partner = beyond.argmax(axis=1)
        other = picked(beyond, partner)
        whole = np.maximum(self._sines[best, partner] * self._own[partner], TINY)
        deviations = np.minimum(other / self._spreads[best, partner], MOST_DEVIATIONS)
        is_tested = (other > LEAST_PART * whole) & (deviations > LEAST_DEVIATIONS)
        return {"partner": partner, "deviations": deviations * is_tested}

    def tested(
        self, counts: sparse.csr_matrix, found: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """How much likelier the counts are from both types, and the cell's size beside theirs."""
        best, partner, cells = found["best"], found["partner"], np.flatnonzero(found["deviations"])
        damped = self._damped(counts[cells])
        lengths, n_genes = np.diff(damped.indptr), counts.shape[1]
        first, second = (
            self._rates.take(np.repeat(one[cells] * n_genes, lengths) + damped.indices)
            for one in (best, partner)
        )
        gains = damped.data * np.log(1 - PARTNER_SHARE + PARTNER_SHARE * second / first)
        sizes = np.diff(counts.indptr) / np.maximum(self._detected[best], self._detected[partner])
        return {
            "mixture_gain": np.arcsinh(np.bincount(np.repeat(cells, lengths), gains, len(best))),
            "size": np.minimum(sizes, MOST_SIZE),
        }

    def _damped(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        """The markers' counts, of which no gene's burst can outweigh the others."""
        values = counts.data / np.repeat(count_units(counts), np.diff(counts.indptr))
        return with_values(counts, np.log1p(values) * self._is_marker.take(counts.indices))

    def _towards(self, likeness: np.ndarray, best: np.ndarray) -> np.ndarray:
        """Cells x types: what each type explains of a cell beyond what its best type does."""
        own = picked(likeness, best)[:, None]
        return (likeness - self._cosines[best] * own) / self._sines[best]
