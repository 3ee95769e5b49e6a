"""From each cell's best type and several clusterings to one label and its votes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

SIGNIFICANT_Z = 3
LEAST_NOMINATIONS = 3


def _nominations(decision: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cells and the columns that they nominate, cell by cell: the significant, or the top three."""
    excess = decision - decision.mean(axis=1, keepdims=True)
    significant = excess > SIGNIFICANT_Z * decision.std(axis=1, keepdims=True)
    has_enough = significant.sum(axis=1) >= LEAST_NOMINATIONS
    cells, columns = np.nonzero(significant & has_enough[:, None])
    top = np.argsort(-decision[~has_enough], axis=1, kind="stable")[:, :LEAST_NOMINATIONS]
    cells = np.concatenate([cells, np.repeat(np.flatnonzero(~has_enough), top.shape[1])])
    by_cell = np.argsort(cells, kind="stable")
    return cells[by_cell], np.concatenate([columns, top.ravel()])[by_cell]


def _count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def _most(counts: np.ndarray, preference: np.ndarray) -> np.ndarray:
    """Each row's column with the highest count, and among those the highest preference."""
    return np.where(counts == counts.max(axis=1, keepdims=True), preference, -np.inf).argmax(axis=1)


def label_clusters(
    decision: np.ndarray, clusterings: Sequence[np.ndarray], threshold: float, released: bool
) -> np.ndarray:
    """Cells x clusterings: the column of `decision` that the cell's cluster agrees on, or -1."""
    candidates = pd.unique(decision.argmax(axis=1))
    decision = decision[:, candidates]
    best = decision.argmax(axis=1)
    voters, nominees = _nominations(decision)
    if not released:
        has_evidence = decision[voters, nominees] > 0
        voters, nominees = voters[has_evidence], nominees[has_evidence]

    trials = []
    for clusters in clusterings:
        sizes = np.bincount(clusters)
        shape = len(sizes), len(candidates)
        as_best = _count(clusters, best, shape)
        as_nominee = _count(clusters[voters], nominees, shape)
        if released:
            first_nomination = np.full(shape, len(voters))
            np.minimum.at(first_nomination, (clusters[voters], nominees), np.arange(len(voters)))
            winners = [as_best.argmax(axis=1), _most(as_nominee, first_nomination)]
        else:
            members = np.ones(len(clusters)), (clusters, np.arange(len(clusters)))
            total_score = sparse.csr_matrix(members) @ decision
            winners = [_most(as_best, total_score), _most(as_nominee, total_score)]
        agreed = [counts.max(axis=1) / sizes >= threshold for counts in (as_best, as_nominee)]
        labels = np.select(agreed, [candidates[winner] for winner in winners], -1)
        if released:
            labels[-1] = candidates[0]
        trials.append(labels[clusters])
    return np.column_stack(trials)


def vote(trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's commonest entry, the earliest on a tie, and how often it occurs."""
    support = np.column_stack([(trials == trial[:, None]).sum(axis=1) for trial in trials.T])
    return trials[np.arange(len(trials)), support.argmax(axis=1)], support.max(axis=1)
