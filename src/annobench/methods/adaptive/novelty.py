"""Whether the cells around a landmark are really of the type that they were given."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from annobench.methods.adaptive.features import TINY, largest, logs, shapes, type_means
from annobench.methods.adaptive.learning import Learned
from annobench.methods.adaptive.neighbours import Neighbourhoods
from annobench.methods.adaptive.platforms import factors_of_others
from annobench.methods.adaptive.space import Space

TYPE_MARKERS, TELLING_GENES = 30, 15  # or fewer of a small panel
PROFILE_ROWS = 10  # for a type, on average: a reference with no more is matched row by row
CLAIMANTS = 3, 20  # the best tenth of a type's landmarks, within these limits
LEAST_GROUP = 5
LEAST_NOISE = 0.8  # of what counting alone gives; distinct cells show at least as much
MOST_OF_PANEL = 1 / 6
MOST_EXCESS = 1.5  # so that no state is novel for its strength alone
# A sample's fit is its best type's markers, contrast and lead, which each reach 1, and then these.
COVERAGE_WEIGHT, SURPLUS_WEIGHT = 0.5, 0.2
LEAST_FOUND = 0.005  # of the landmarks, for a type to count as found
USUAL_SURPLUS = 1.0  # between two studies, where the sample has too few types to show its own


def evidence(learned: Learned, around: Neighbourhoods, cells: pd.DataFrame) -> pd.DataFrame:
    """A row for each landmark. `cells` has each sampled cell's `best`, `level` and `plain_lead`."""
    space, average, guesses = learned.space, around.average, cells["best"].to_numpy()
    pooled, labels = _Pooled(space, average), around.scores.argmax(axis=1)
    found = _against_reference(space, pooled, labels, guesses)
    level = found["level_around"] = average @ cells["level"]
    lead = found["lead_around"] = average @ cells["plain_lead"]
    purity = found["purity"] = (guesses[space.landmarks.members] == labels[:, None]).mean(axis=1)

    # A state takes no label away, so only cells in the same state are rivals for a type.
    strata = [labels, *(average @ side > 0.5 for side in learned.states)]
    claimants = _best_claimants(found["plain_markers"] + lead, strata)
    gaps = np.abs(pooled.seen - pooled.log(claimants @ pooled.shares))
    apart = pooled.most_telling(gaps.compress(~space.genes.is_state, axis=1))
    found["outranked"] = np.maximum(claimants @ level - level, 0) * apart * purity

    excess = found["surplus"] - _usual_surplus(found["surplus"], labels)
    found["excess"] = excess.clip(0, MOST_EXCESS)
    fits = (found["plain_markers"] + found["contrast"] + lead).groupby(labels).quantile(0.75)
    coverage = (np.bincount(labels) >= LEAST_FOUND * len(labels)).sum() / len(space.profiles)
    found["fit_of_sample"] = (
        fits.max() + COVERAGE_WEIGHT * coverage - SURPLUS_WEIGHT * found["surplus"].median()
    )
    found["cells"] = pooled.cells
    found["genes"] = len(space.scales)
    return found.drop(columns=["plain_markers", "contrast", "surplus"]).astype(np.float32)


def novel_groups(near: np.ndarray, is_novel: np.ndarray, n_landmarks: int) -> np.ndarray:
    """Each landmark's group of novel cells, the largest first, or -1.

    `near` has each sampled cell's landmarks, which a novel cell joins.
    """
    near = near[is_novel]
    pairs = np.repeat(near[:, 0], near.shape[1]), near.ravel()
    links = sparse.csr_matrix((np.ones(near.size), pairs), (n_landmarks, n_landmarks))
    parts = connected_components(links, directed=False)[1]
    sizes = np.bincount(parts[near[:, 0]], minlength=parts.max() + 1)
    places = np.argsort(-sizes, kind="stable").argsort()
    return np.where(sizes >= LEAST_GROUP, places, -1)[parts]


class _Pooled:
    """The mean of each landmark's neighbours."""

    def __init__(self, space: Space, average: sparse.csr_matrix) -> None:
        self.shares = average @ space.shares
        self.cells = _independent_cells(space, average, self.shares)
        one_count = average @ (1 / space.depths) / self.cells
        self._floor = (1 / space.total + one_count)[:, None].astype(np.float32)
        self._telling = int(np.clip(len(space.scales) // TELLING_GENES, 2, TELLING_GENES))
        self.seen = self.log(self.shares)

    def log(self, shares: np.ndarray) -> np.ndarray:
        """Flat below one count, so that low depth is never taken for a difference."""
        return np.log(shares + self._floor)

    def most_telling(self, gaps: np.ndarray) -> np.ndarray:
        return largest(gaps, self._telling).mean(axis=1)


def _independent_cells(space: Space, average: sparse.csr_matrix, means: np.ndarray) -> np.ndarray:
    """How many cells each mean is worth. Near copies of a cell vary less than counting noise."""
    overlap = average.power(2).sum(axis=1).A1
    squares = np.einsum("ij,ij->i", space.shares, space.shares)
    spread = average @ squares - np.einsum("ij,ij->i", means, means)
    noise = average @ (space.shares.sum(axis=1) / space.depths) * (1 - overlap)
    copied = np.clip(1 - spread / np.maximum(LEAST_NOISE * noise, TINY), 0, 1)
    return 1 / (overlap + copied * (1 - overlap))


def _against_reference(
    space: Space, pooled: _Pooled, labels: np.ndarray, guesses: np.ndarray
) -> pd.DataFrame:
    """Each landmark beside its type, as that is and as the other types' platform would make it."""
    is_marker, profiles = space.genes.is_marker, type_means(space.known, space.codes)
    factors = factors_of_others(space.shares, guesses, profiles, is_marker)[labels]
    own = _expected(space, pooled.shares, labels, profiles)
    corrected = own * factors
    corrected /= np.maximum(corrected @ is_marker, TINY)[:, None]
    in_logs = np.log1p(space.total * profiles)
    elsewhere = (in_logs.sum(axis=0) - in_logs) / (len(profiles) - 1)
    number = int(np.clip(is_marker.sum() * MOST_OF_PANEL, 3, TYPE_MARKERS))
    markers = np.argsort(np.where(is_marker, elsewhere - in_logs, np.inf), axis=1)[labels, :number]
    others = np.expm1(elsewhere)[labels] / space.total

    seen, (low, high) = pooled.seen, (pooled.log(others), pooled.log(own))
    corrected_low, corrected_high = pooled.log(others * factors), pooled.log(corrected)
    gaps, corrected_gaps = seen - high, seen - corrected_high
    ours, theirs = (shapes((one - low).compress(is_marker, axis=1)) for one in (seen, high))
    return pd.DataFrame(
        {
            "markers": _marker_share(seen, corrected_low, corrected_high, markers),
            "plain_markers": _marker_share(seen, low, high, markers),
            "contrast": (ours * theirs).sum(axis=1),
            "surplus": pooled.most_telling(
                np.where(np.abs(gaps) < np.abs(corrected_gaps), gaps, corrected_gaps)
            ),
        }
    )


def _expected(
    space: Space, shares: np.ndarray, labels: np.ndarray, profiles: np.ndarray
) -> np.ndarray:
    """The type's mean or, in a reference of profiles, its row that is most like the landmark."""
    if len(space.codes) > PROFILE_ROWS * len(profiles):
        return profiles[labels]
    rows = np.vstack([space.known, profiles])
    codes = np.append(space.codes, np.arange(len(profiles)))
    ours, theirs = (shapes(logs(one[:, space.genes.is_marker])) for one in (shares, rows))
    return rows[np.where(codes == labels[:, None], ours @ theirs.T, -np.inf).argmax(axis=1)]


def _marker_share(
    seen: np.ndarray, low: np.ndarray, high: np.ndarray, markers: np.ndarray
) -> np.ndarray:
    """How far the type's markers rise from their level in other types to their level in it."""
    seen, low, high = (np.take_along_axis(one, markers, axis=1) for one in (seen, low, high))
    rise = np.maximum(high - low, 1e-3)
    return np.average(np.clip((seen - low) / rise, 0, 1), axis=1, weights=rise**2)


def _usual_surplus(surplus: pd.Series, labels: np.ndarray) -> np.ndarray:
    """What the platform adds to any type: the lower quartile of the other types' surplus."""
    by_type = surplus.groupby(labels).quantile(0.25)
    if len(by_type) < 3:
        return np.full(len(labels), USUAL_SURPLUS)
    usual = {code: np.quantile(by_type.drop(code), 0.25) for code in by_type.index}
    return pd.Series(usual)[labels].to_numpy()


def _best_claimants(claims: pd.Series, strata: list[np.ndarray]) -> np.ndarray:
    """Landmarks x landmarks: weights of those with the best claim to each one's stratum."""
    weights = np.zeros((len(claims), len(claims)), np.float32)
    for _, rivals in claims.groupby(np.unique(strata, axis=1, return_inverse=True)[1].ravel()):
        best = rivals.nlargest(int(np.clip(len(rivals) // 10, *CLAIMANTS))).index
        weights[np.ix_(rivals.index, best)] = 1 / len(best)
    return weights
