"""MACA's parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from annobench.errors import InputError, unknown_name
from annobench.methods.maca.clusterings import cluster
from annobench.methods.maca.consensus import label_clusters
from annobench.methods.maca.scores import SCORES

RESOLUTIONS = (1, 1.5, 2)
NEIGHBOURS = (3, 5, 10)


@dataclass
class Settings:
    score: str
    consensus_threshold: float
    min_votes: int
    resolutions: Sequence[float]
    neighbours: Sequence[int]
    seed: int

    def __post_init__(self) -> None:
        self.resolutions = resolutions = _as_list(self.resolutions)
        self.neighbours = neighbours = _as_list(self.neighbours)
        threshold = self.consensus_threshold
        if self.score not in SCORES:
            raise InputError(unknown_name("score", str(self.score), SCORES))
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"consensus_threshold must be a share from 0 to 1, not {threshold!r}")
        if not resolutions or not all(isinstance(one, Real) and one > 0 for one in resolutions):
            raise InputError(f"resolutions must be positive numbers, not {resolutions}")
        if not neighbours or not all(isinstance(n, Integral) and int(n) > 1 for n in neighbours):
            raise InputError(f"neighbours must be whole numbers from 2 up, not {neighbours}")
        if self.min_votes not in range(1, self.n_clusterings + 1):
            raise InputError(
                f"min_votes must be a whole number from 1 to {self.n_clusterings}, the number of "
                f"clusterings, not {self.min_votes!r}"
            )

    @property
    def n_clusterings(self) -> int:
        return len(self.resolutions) * len(self.neighbours)

    def trials(
        self, scores: np.ndarray, decision: np.ndarray, *, released: bool
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """The clusterings, and cells x clusterings: the type that each gives the cell, or -1."""
        clusterings = cluster(scores, self.resolutions, self.neighbours, self.seed)
        return clusterings, label_clusters(
            decision, clusterings, self.consensus_threshold, released
        )


def _as_list(values: Sequence | float) -> list:
    return np.atleast_1d(np.array(values, dtype=object)).tolist()
