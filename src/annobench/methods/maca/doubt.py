"""What `maca` adds after the vote: names that the lists can't tell apart, and a status."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

LONG_LIST = 20  # shorter lists were written to be told apart, so their names are never joined
ALIKE = 0.72  # of their own score, that two names' cells must have for each other's name
LEAST_CLUSTER = 5  # cells; a smaller cluster sets no standard for its name
BEST_SHARE = 0.1  # of all cells: this many of a name's best set its standard
AS_THE_BEST = 0.9  # of that standard
FAINT = 0.25  # a cell with under this part of the usual score of its name's cells is not sure
SURE_SHARE = 0.75  # of the votes; the paper suggests 7 of 9
BELIEF_POWER = 8  # a type with three quarters of the best score gets a tenth of the belief in that
TINY = 1e-9  # in place of a score of 0, to divide by
# A novel cell loses its label, so no blood or pancreas dataset has over 5% of its rightly named
# cells under the first. Resting T cells come nearest, as they show few markers.
NOVEL_SUPPORT, DOUBTFUL_SUPPORT = 0.14, 0.6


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
        ratios = sums / np.maximum(np.diag(sums), TINY)[:, None]
        likeness = np.triu(np.sqrt(ratios * ratios.T), 1)
        if likeness.max() < ALIKE:
            break
        both = np.array(np.unravel_index(likeness.argmax(), likeness.shape))
        loser, winner = both[np.argsort(sums[both][:, both].sum(axis=0))]
        target[target == names[loser]] = names[winner]
        sums[winner] += sums[loser]
        names, sums = np.delete(names, loser), np.delete(np.delete(sums, loser, 0), loser, 1)
    return target


def faint_scores(labels: np.ndarray, decision: np.ndarray) -> np.ndarray:
    """For each type, and last for "no type", the score under which a cell of it is faint."""
    limits = np.zeros(decision.shape[1] + 1)
    for name in np.unique(labels[labels >= 0]):
        limits[name] = FAINT * np.median(decision[labels == name, name])
    return limits


def shares_of_belief(decision: np.ndarray) -> np.ndarray:
    """Which types a cell is torn between, so that a name above them all can still be sure."""
    beliefs = (decision / (decision.max(axis=1, keepdims=True) + TINY)) ** BELIEF_POWER
    return beliefs / (beliefs.sum(axis=1, keepdims=True) + TINY)


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A row for each group, from a row for each cell."""
    shares = 1 / np.bincount(groups)[groups]
    return sparse.csr_matrix((shares, (groups, np.arange(len(groups))))) @ values


def support(
    labels: np.ndarray, decision: np.ndarray, clusterings: Sequence[np.ndarray]
) -> np.ndarray:
    """From 0 to 1. Cells of a type that has no list get some name, but show its markers weakly.

    A cluster's score for the cell's name is held against that of the best clusters of that name,
    and that of the usual cell for its own name. Clusters go by the direction of the scores and not
    by their size, so a cell as bright as the best is judged alone.
    """
    n_types, cells = decision.shape[1], np.arange(len(labels))
    parts, own_score = np.zeros((2, len(labels))), decision[cells, labels]
    for clusters in clusterings:
        sizes = np.bincount(clusters)
        means = group_means(decision, clusters)
        votes = sparse.csr_matrix((np.ones(len(cells)), (clusters, labels + 1)))
        is_named = np.arange(n_types) == votes.toarray().argmax(axis=1)[:, None] - 1
        large = sizes * (sizes >= min(LEAST_CLUSTER, sizes.max()))
        namesake = _best_scores(means, large[:, None] * is_named, BEST_SHARE * len(cells))[labels]
        own = means[clusters, labels]
        usual = np.median(means.max(axis=1)[clusters]) + TINY
        is_bright = own_score >= AS_THE_BEST * namesake
        own = np.where(is_bright, np.maximum(own_score, own), own) + TINY
        parts += [own / np.maximum(namesake, own), own / usual]
    return np.minimum(parts / len(clusterings), 1).prod(axis=0)


def _best_scores(means: np.ndarray, sizes: np.ndarray, n_cells: float) -> np.ndarray:
    """Each type's mean over this many cells of its best clusters. The inputs are clusters x types.

    The single best cluster would be the more extreme, the more clusters a dataset has.
    """
    order = np.argsort(-means, axis=0)
    reached = np.minimum(np.take_along_axis(sizes, order, 0).cumsum(axis=0), n_cells)
    totals = (np.take_along_axis(means, order, 0) * np.diff(reached, axis=0, prepend=0)).sum(axis=0)
    return totals / np.maximum(reached[-1], TINY)
