"""What `maca` adds after the vote: names that the lists can't tell apart, and a status."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

LONG_LIST = 20  # shorter lists were written to be told apart, so their names are never joined
ALIKE = 0.72
LEAST_CLUSTER = 5
BEST_SHARE = 0.1
# A novel cell loses its label, so no blood or pancreas dataset has over 5% of its rightly named
# cells under the first. Resting T cells come nearest, as they show few markers.
NOVEL, DOUBTFUL = 0.17, 0.6


def joined_names(labels: np.ndarray, decision: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """For each type, the type that its cells are given; the last entry is for "no type".

    A database's `T cells` and `T memory cells` overlap so far that chance splits one population
    between them. Two names become one if each one's cells score nearly as high for the other.
    """
    target = np.append(np.arange(decision.shape[1]), -1)
    names = np.unique(labels[labels >= 0])
    names = names[listed[names] >= LONG_LIST]
    sums = np.array([decision[labels == name][:, names].sum(axis=0) for name in names])
    while len(names) > 1:
        ratios = sums / np.maximum(np.diag(sums), 1e-9)[:, None]
        likeness = np.triu(np.sqrt(ratios * ratios.T), 1)
        if likeness.max() < ALIKE:
            break
        both = np.array(np.unravel_index(likeness.argmax(), likeness.shape))
        loser, winner = both[np.argsort(sums[both][:, both].sum(axis=0))]
        target[target == names[loser]] = names[winner]
        sums[winner] += sums[loser]
        names, sums = np.delete(names, loser), np.delete(np.delete(sums, loser, 0), loser, 1)
    return target


def support(
    labels: np.ndarray, decision: np.ndarray, clusterings: Sequence[np.ndarray]
) -> np.ndarray:
    """From 0 to 1. Cells of a type that has no list get some name, but show its markers weakly.

    A cluster's score for the cell's name is held against that of the best clusters of that name,
    and that of the usual cell for its own name.
    """
    n_types, cells = decision.shape[1], np.arange(len(labels))
    parts = np.zeros((2, len(labels)))
    for clusters in clusterings:
        sizes = np.bincount(clusters)
        means = sparse.csr_matrix((1 / sizes[clusters], (clusters, cells))) @ decision
        votes = sparse.csr_matrix((np.ones(len(cells)), (clusters, labels + 1)))
        is_named = np.arange(n_types) == votes.argmax(axis=1).A - 1
        large = sizes * (sizes >= min(LEAST_CLUSTER, sizes.max()))
        namesake = _best_scores(means, large[:, None] * is_named, BEST_SHARE * len(cells))[labels]
        own = means[clusters, labels] + 1e-9
        usual = np.median(means.max(axis=1)[clusters]) + 1e-9
        parts += [own / np.maximum(namesake, own), own / usual]
    return np.minimum(parts / len(clusterings), 1).prod(axis=0)


def _best_scores(means: np.ndarray, sizes: np.ndarray, n_cells: float) -> np.ndarray:
    """Each type's mean over this many cells of its best clusters. The inputs are clusters x types.

    The single best cluster would be the more extreme, the more clusters a dataset has.
    """
    order = np.argsort(-means, axis=0)
    reached = np.minimum(np.take_along_axis(sizes, order, 0).cumsum(axis=0), n_cells)
    totals = (np.take_along_axis(means, order, 0) * np.diff(reached, axis=0, prepend=0)).sum(axis=0)
    return totals / np.maximum(reached[-1], 1e-9)
