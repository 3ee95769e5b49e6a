"""MACA with the faults of the authors' package, 1.0.1. It clusters all cells at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.methods.contract import Markers, Prediction
from annobench.methods.maca.consensus import vote
from annobench.methods.maca.evidence import LEAST_MARKERS, Evidence, no_usable_type
from annobench.methods.maca.scores import SCORES, Scores
from annobench.methods.maca.settings import NEIGHBOURS, RESOLUTIONS, Settings
from annobench.methods.steps.marker_sets import MarkerSets

MOST_MARKERS = 300
LEAST_WINS = 5


def _decision(scores: Scores, sizes: np.ndarray) -> np.ndarray:
    """Weight the scores unless that leaves fewer types winning at least five cells."""

    def winning_types(decision: np.ndarray) -> int:
        return int((np.bincount(decision.argmax(axis=1)) >= LEAST_WINS).sum())

    # The package gets 0 / 0 for a type without markers, and that wins every cell.
    weighted = np.where(sizes > 0, scores.weighted, np.nan)
    return weighted if winning_types(weighted) >= winning_types(scores.values) else scores.values


def weigh_evidence(markers: Markers, query: AnnData, score: str) -> Evidence:
    """Score every cell for every usable type."""
    sets = MarkerSets.find(markers, query.var_names)
    kept = (sets.sizes >= LEAST_MARKERS) & (sets.sizes <= MOST_MARKERS)
    if not kept.any():
        raise no_usable_type(f"{LEAST_MARKERS} to {MOST_MARKERS} of its markers", query.var_names)
    scores = SCORES[score](query, sets)
    decision = _decision(scores, sets.sizes)
    return Evidence(pd.Index(list(markers))[kept], scores.values[:, kept], decision[:, kept])


def annotate(
    markers: Markers,
    query: AnnData,
    score: str = "pliner",
    consensus_threshold: float = 0.5,
    min_votes: int = 1,
    resolutions: Sequence[float] = RESOLUTIONS,
    neighbours: Sequence[int] = NEIGHBOURS,
    seed: int = 0,
) -> Prediction:
    """A cell that expresses no marker has the first type in the list as its best."""
    settings = Settings(score, consensus_threshold, min_votes, resolutions, neighbours, seed)
    evidence = weigh_evidence(markers, query, score)
    winners, votes = vote(settings.trials(evidence.scores, evidence.decision, released=True)[1])
    names = np.array([*evidence.types, None], dtype=object)
    return Prediction(
        labels=names[np.where(votes >= settings.min_votes, winners, -1)],
        confidence=np.where(winners >= 0, votes / settings.n_clusterings, 0),
        scores=pd.DataFrame(evidence.decision, columns=evidence.types),
        details=pd.DataFrame({"votes": votes, "label1": names[evidence.decision.argmax(axis=1)]}),
    )
