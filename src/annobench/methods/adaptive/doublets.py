"""Whether a cell is best explained as the sum of two unlike types."""

import numpy as np
import pandas as pd

from annobench.methods.adaptive.classifiers import Linear
from annobench.methods.adaptive.features import TINY, picked, type_means, unit_rows

PRIOR_CELLS = 3
LEAST_CELLS = 5  # of a type in the sample, for it to be half of a doublet
MAD_TO_SD = 1.48


class Mixtures:
    """Each type's mean cell in the query, and how far its single cells stray towards another's."""

    def __init__(
        self,
        values: np.ndarray,
        guesses: np.ndarray,
        known_means: np.ndarray,
        lineages: np.ndarray,
        detected: np.ndarray,
    ) -> None:
        n_types = len(known_means)
        sizes = np.bincount(guesses, minlength=n_types).astype(np.float32)[:, None]
        means = sizes * type_means(values, guesses, n_types) + PRIOR_CELLS * known_means
        directions = unit_rows(means)
        self.likeness = Linear(directions.T, np.zeros(n_types, np.float32))
        self._cosines = directions @ directions.T
        self._sines = np.sqrt(np.maximum(1 - self._cosines**2, 1e-4))
        likeness = self.likeness(values)
        towards = self._towards(likeness, guesses)
        self._own = np.full(n_types, np.median(picked(likeness, guesses)), np.float32)
        self._detected = np.ones(n_types, np.float32)
        self._middles, spreads = np.zeros((2, n_types, n_types), np.float32)
        for code, cells in pd.Series(guesses).groupby(guesses).indices.items():
            if len(cells) >= LEAST_CELLS:
                self._own[code] = np.median(likeness[cells, code])
                self._detected[code] = np.median(detected[cells])
                self._middles[code] = np.median(towards[cells], axis=0)
                spreads[code] = np.median(np.abs(towards[cells] - self._middles[code]), axis=0)
        # No cell is steadier than chance allows, in a direction that it has nothing to do with.
        least = np.sqrt(np.maximum(1 - self._own**2, 0.01) / values.shape[1])
        self._spreads = np.maximum(MAD_TO_SD * spreads, least[:, None])
        is_present = sizes >= LEAST_CELLS
        # Between types of one lineage lie real cells too.
        self._can_pair = is_present & is_present.T & (lineages != lineages[:, None])

    def _towards(self, likeness: np.ndarray, best: np.ndarray) -> np.ndarray:
        """Cells x types: what each type explains of a cell beyond what its best type does."""
        own = picked(likeness, best)[:, None]
        return (likeness - self._cosines[best] * own) / self._sines[best]

    def evidence(
        self, likeness: np.ndarray, best: np.ndarray, detected: np.ndarray
    ) -> dict[str, np.ndarray]:
        towards = self._towards(likeness, best)
        beyond = (towards - self._middles[best]) * self._can_pair[best]
        partner = beyond.argmax(axis=1)
        pair, own, other = (best, partner), picked(likeness, best), picked(beyond, partner)
        usual = np.maximum(self._own[best], self._own[partner])
        whole = np.maximum(self._sines[pair] * self._own[partner], TINY)
        return {
            "partner": partner,
            "part": other / whole,
            "deviations": other / self._spreads[pair],
            "fit": np.hypot(own, picked(towards, partner)) / np.maximum(usual, TINY),
            "size": detected / np.maximum(self._detected[best], self._detected[partner]),
        }
