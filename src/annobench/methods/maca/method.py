"""MACA from counts to labels. `released` keeps the faults of the authors' package, 1.0.1."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import InputError, NotApplicableError, unknown_name
from annobench.methods.contract import STATUSES, Markers, Prediction
from annobench.methods.maca import doubt
from annobench.methods.maca.clusterings import cluster
from annobench.methods.maca.consensus import label_clusters, vote
from annobench.methods.maca.scores import SCORES, Scores, specific
from annobench.methods.steps.marker_sets import MarkerSets, without_repeats

RESOLUTIONS = (1, 1.5, 2)
NEIGHBOURS = (3, 5, 10)
LEAST_MARKERS = 5
SURE_SHARE = 0.75  # the paper suggests 7 of the 9 votes
RELEASED_MOST_MARKERS = 300
RELEASED_LEAST_WINS = 5


@dataclass(frozen=True)
class Evidence:
    """Cells x types, for the types that have enough markers in the data."""

    types: pd.Index
    scores: np.ndarray  # on which cells are clustered
    decision: np.ndarray  # on which they are labelled


def released_decision(scores: Scores, sizes: np.ndarray) -> np.ndarray:
    """Weight the scores unless that leaves fewer types winning at least five cells."""

    def winning_types(decision: np.ndarray) -> int:
        return int((np.bincount(decision.argmax(axis=1)) >= RELEASED_LEAST_WINS).sum())

    # The package gets 0 / 0 for a type without markers, and that wins every cell.
    weighted = np.where(sizes > 0, scores.weighted, np.nan)
    return weighted if winning_types(weighted) >= winning_types(scores.values) else scores.values


def weigh_evidence(markers: Markers, query: AnnData, score: str, released: bool) -> Evidence:
    """Score every cell for every usable type."""
    if not released:
        markers = without_repeats(markers)
    sets = MarkerSets.find(markers, query.var_names)
    if released:
        kept = (sets.sizes >= LEAST_MARKERS) & (sets.sizes <= RELEASED_MOST_MARKERS)
        enough = f"{LEAST_MARKERS} to {RELEASED_MOST_MARKERS} of its markers"
    else:
        listed = np.array([len(genes) for genes in markers.values()])
        kept = sets.sizes >= np.clip(listed / 2, 1, LEAST_MARKERS)
        enough = f"{LEAST_MARKERS} of its markers, or half of them,"
    if not kept.any():
        raise NotApplicableError(
            f"no cell type has {enough} among the query's genes "
            f"({', '.join(query.var_names[:3])}, ...); check the species and the kind of gene name"
        )
    scores = SCORES[score](query, sets)
    types = pd.Index(list(markers))[kept]
    if released:
        decision = released_decision(scores, sets.sizes)[:, kept]
    elif score == "pliner":
        usable = {name: markers[name] for name in types}
        decision = specific(query, MarkerSets.find(usable, query.var_names))
    else:
        decision = scores.weighted[:, kept]
    return Evidence(types, scores.values[:, kept], decision)


def _as_list(values: Sequence | float) -> list:
    return np.atleast_1d(np.array(values, dtype=object)).tolist()


def _check(
    score: str, threshold: float, min_votes: int, resolutions: list, neighbours: list
) -> None:
    if score not in SCORES:
        raise InputError(unknown_name("score", str(score), SCORES))
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise InputError(f"consensus_threshold must be a share from 0 to 1, not {threshold!r}")
    if not resolutions or not all(isinstance(one, Real) and one > 0 for one in resolutions):
        raise InputError(f"resolutions must be positive numbers, not {resolutions}")
    if not neighbours or not all(isinstance(one, Integral) and int(one) > 1 for one in neighbours):
        raise InputError(f"neighbours must be whole numbers from 2 up, not {neighbours}")
    n_trials = len(resolutions) * len(neighbours)
    if min_votes not in range(1, n_trials + 1):
        raise InputError(
            f"min_votes must be a whole number from 1 to {n_trials}, the number of clusterings, "
            f"not {min_votes!r}"
        )


def annotate(
    markers: Markers,
    query: AnnData,
    score: str = "pliner",
    consensus_threshold: float = 0.5,
    min_votes: int = 1,
    resolutions: Sequence[float] = RESOLUTIONS,
    neighbours: Sequence[int] = NEIGHBOURS,
    released: bool = False,
    reject: bool = False,
    seed: int = 0,
) -> Prediction:
    """The label that most clusterings agree on. The confidence is its share of their votes.

    With `reject`, a novel cell has no label.
    """
    resolutions, neighbours = _as_list(resolutions), _as_list(neighbours)
    _check(score, consensus_threshold, min_votes, resolutions, neighbours)
    evidence = weigh_evidence(markers, query, score, released)

    # The package gives a cell that expresses no marker the first type in the list.
    scored = evidence.scores.any(axis=1) | released
    trials = np.full((query.n_obs, len(resolutions) * len(neighbours)), -1)
    support = np.zeros(query.n_obs)
    if scored.any():
        clusterings = cluster(evidence.scores[scored], resolutions, neighbours, seed)
        decision = evidence.decision[scored]
        trials[scored] = label_clusters(decision, clusterings, consensus_threshold, released)
        if not released:
            listed = np.array([len(markers[name]) for name in evidence.types])
            trials = doubt.joined_names(vote(trials)[0], evidence.decision, listed)[trials]
            support[scored] = doubt.support(vote(trials[scored])[0], decision, clusterings)
    winners, votes = vote(trials)

    names = np.array([*evidence.types, None], dtype=object)
    label1 = names[np.where(scored, evidence.decision.argmax(axis=1), -1)]
    details = pd.DataFrame({"votes": votes, "label1": label1})
    confidence = np.where(winners >= 0, votes / trials.shape[1], 0)
    is_novel = (support < doubt.NOVEL) & (winners >= 0) & (not released)
    if not released:
        is_doubtful = (support < doubt.DOUBTFUL) | (confidence < SURE_SHARE) | (votes < min_votes)
        status = np.select([~scored, is_novel, is_doubtful], [3, 2, 1], 0)
        details["nearest"] = np.where(winners >= 0, names[winners], label1)
        details["novelty"] = 1 - support
        details["status"] = pd.Categorical.from_codes(status, STATUSES)
    return Prediction(
        labels=names[np.where((votes >= min_votes) & ~(is_novel & reject), winners, -1)],
        confidence=confidence,
        scores=pd.DataFrame(evidence.decision, columns=evidence.types),
        details=details,
    )
