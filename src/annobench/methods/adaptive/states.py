"""A state is not a type: the genes that a treatment or a batch moves in cells of several types.

The sample is split by its `condition`, and along the strongest directions in which cells of one
type differ. A split is a state if it moves the same genes in unlike types, as no change of
composition can.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from annobench.methods.adaptive.features import logs, normalised, type_means, unit_rows
from annobench.methods.adaptive.neighbours import principal_axes
from annobench.methods.adaptive.space import Space

LEAST_FOLD = 1.7
# A state that no column names must show more.
STRIKING_FOLD = 3
LEAST_GAP = 5  # standard deviations between its sides
LEAST_DISTINCT = 0.7  # how well the differences between lineages agree on the two sides
SAME_SPLIT = 0.7  # of the cells on either of two sides are on both
STANDARD_ERRORS = 3
LEAST_CELLS = 5  # of a type on each side of a split
LEAST_GENES = 8  # that a state moves in unlike types
MOST_LEFT_OUT = 0.15  # of the markers for one state, and twice that for all
MOST_CONDITIONS = 8
DIRECTIONS = 4
ALIKE = 0.4  # the correlation from which two types are one lineage
FAINT = 0.15  # of a mean gene's share
AMBIENT = 0.05  # of a gene's level in its own type: so much can leak into any cell


def find_states(
    space: Space, lineages: np.ndarray, guesses: np.ndarray, obs: pd.DataFrame
) -> list[np.ndarray]:
    """The splits of the sample that are states, each true for the cells on one side."""
    shares, values = space.shares, space.all_values
    found = [side for side in _conditions(obs) if _moves_genes(shares, lineages, side, LEAST_FOLD)]
    for side, along in _directions(space, lineages, guesses):
        if any(
            _overlap(side, one) > SAME_SPLIT or _overlap(side, ~one) > SAME_SPLIT for one in found
        ):
            continue
        whole = _whole_samples(side, obs)
        if whole is not None and _moves_genes(shares, lineages, whole, LEAST_FOLD):
            found.append(whole)
        elif _moves_genes(shares, lineages, side, STRIKING_FOLD) and _is_clear(
            values, lineages, side, along
        ):
            found.append(side)
    return found


def changes_in_lineages(
    space: Space, lineages: np.ndarray, guesses: np.ndarray, states: list[np.ndarray]
) -> np.ndarray:
    """Of the markers. A state can rename a whole type, but leaves it in its lineage."""
    changes = changes_in(space.markers, lineages, states)
    # A gene that speaks against the seeming change of composition is evidence, and stays.
    seeming = changes_in(space.profiles[guesses], lineages, states)
    changes[(seeming * changes < 0) & (np.abs(seeming) > np.log(LEAST_FOLD))] = 0
    return changes


def changes_in(shares: np.ndarray, strata: np.ndarray, states: list[np.ndarray]) -> np.ndarray:
    """States x genes: the log fold change among the cells of one stratum, a type or a lineage."""
    compared = (_compared(shares, strata, side) for side in states)
    return np.array(
        [
            _log_folds(weights @ means, np.sqrt(weights**2 @ errors**2), faint)
            for weights, means, errors, faint in compared
        ]
    )


def most_moved(changes: np.ndarray) -> np.ndarray:
    sizes = np.abs(changes)
    limits = np.maximum(np.log(LEAST_FOLD), np.quantile(sizes, 1 - MOST_LEFT_OUT, axis=1))
    largest = sizes.max(axis=0)
    is_among_most = largest > np.quantile(largest, 1 - 2 * MOST_LEFT_OUT)
    return (sizes > limits[:, None]).any(axis=0) & is_among_most


def lineages_of(profiles: np.ndarray) -> np.ndarray:
    """Each type's lineage: the types that a state could make it pass for."""
    log_profiles = logs(profiles)
    contrasts = unit_rows(log_profiles - log_profiles.mean(axis=0))
    tree = hierarchy.linkage(contrasts, "average", "sqeuclidean")
    return hierarchy.fcluster(tree, 2 - 2 * ALIKE, "distance") - 1


def _conditions(obs: pd.DataFrame) -> Iterator[np.ndarray]:
    if "condition" in obs:
        codes = pd.factorize(obs["condition"])[0]
        commonest = pd.Series(codes).value_counts().index[:MOST_CONDITIONS]
        yield from (codes == code for code in commonest[len(commonest) <= 2 :])


def _whole_samples(side: np.ndarray, obs: pd.DataFrame) -> np.ndarray | None:
    """The same split with no sample cut in two, if it runs between samples."""
    if "group" not in obs:
        return None
    samples = pd.factorize(obs["group"])[0] + 1
    whole = (np.bincount(samples, side) > np.bincount(samples) / 2)[samples]
    return whole if _overlap(side, whole) > SAME_SPLIT else None


def _overlap(ours: np.ndarray, theirs: np.ndarray) -> float:
    return (ours & theirs).sum() / max((ours | theirs).sum(), 1)


def _directions(
    space: Space, lineages: np.ndarray, guesses: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    shares, values = space.shares, space.all_values
    residuals = space.places - type_means(space.places, guesses)[guesses]
    for along in (residuals @ principal_axes(residuals, DIRECTIONS)).T[::-1]:
        side = _halves(along)
        # A type that the state has renamed lies wholly on one side, which residuals can't show.
        for _ in range(2):
            change = _shared_change(shares, lineages, side)
            if (is_moved := np.abs(change) > np.log(LEAST_FOLD)).sum() < LEAST_GENES:
                break
            along = values @ (change * is_moved)
            side = _halves(along)
        else:
            yield (side, along) if side.mean() <= 0.5 else (~side, -along)


def _halves(scores: np.ndarray) -> np.ndarray:
    """The split that leaves the least variance within its sides."""
    ordered = np.sort(scores)
    below = np.arange(1, len(scores) + 1)
    explained = (ordered - ordered.mean()).cumsum() ** 2 / (below * (len(scores) - below) + 1)
    return scores > ordered[explained.argmax()]


def _moves_genes(shares: np.ndarray, lineages: np.ndarray, side: np.ndarray, fold: float) -> bool:
    change = _shared_change(shares, lineages, side)
    return bool((np.abs(change) > np.log(fold)).sum() >= LEAST_GENES)


def _is_clear(
    values: np.ndarray, lineages: np.ndarray, side: np.ndarray, along: np.ndarray
) -> bool:
    """A gap parts the sides, and lineages differ as much on each.

    A type that the reference lacks is also spread over several lineages, but is alike in all.
    """
    weights, means, _, _ = _compared(values, lineages, side)
    contrasts = means - (weights @ means)[:, None]
    spreads = np.einsum("alg,blg,l->ab", contrasts, contrasts, weights)
    codes = 2 * lineages + side
    noise = (along - type_means(along[:, None], codes)[codes, 0]).std()
    lower, upper = _compared(along[:, None], lineages, side)[1][..., 0] @ weights
    return bool(
        upper - lower > LEAST_GAP * noise and spreads[0, 1] > LEAST_DISTINCT * spreads.trace() / 2
    )


def _shared_change(shares: np.ndarray, lineages: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Each gene's log fold change that most lineages reach, and at least two."""
    weights, means, errors, faint = _compared(shares, lineages, side)
    if len(weights) < 2:
        return np.zeros(shares.shape[1], np.float32)
    changes = np.sort(_log_folds(means, errors, faint), axis=0)
    place = max(1, (len(weights) - 1) // 2)
    return np.maximum(changes[-1 - place], 0) + np.minimum(changes[place], 0)


def _compared(
    shares: np.ndarray, strata: np.ndarray, side: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For the strata on both sides: weights, then sides x strata x genes of means and errors."""
    n_strata = int(strata.max()) + 1
    codes = strata + n_strata * side
    sizes = np.bincount(codes, minlength=2 * n_strata).reshape(2, -1)
    means, squares = (
        type_means(one, codes, 2 * n_strata).reshape(2, n_strata, -1) for one in (shares, shares**2)
    )
    errors = np.sqrt(np.maximum(squares - means**2, 0) / np.maximum(sizes, 1)[..., None])
    has_both = sizes.min(axis=0) >= LEAST_CELLS
    highest = type_means(shares, strata).max(axis=0)
    weights = normalised((1 / sizes[:, has_both]).sum(axis=0) ** -0.5)
    return (
        weights,
        means[:, has_both],
        errors[:, has_both],
        FAINT * shares.mean() + AMBIENT * highest,
    )


def _log_folds(means: np.ndarray, errors: np.ndarray, faint: np.ndarray) -> np.ndarray:
    """0 where the two sides differ by no more than their noise."""
    is_clear = np.abs(means[1] - means[0]) > STANDARD_ERRORS * np.hypot(*errors)
    return (np.log((means[1] + faint) / (means[0] + faint)) * is_clear).astype(np.float32)
