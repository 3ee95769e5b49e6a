"""Whether the cells around a sampled cell are really of the type that they were given."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from annobench.methods.adaptive.features import largest

TYPE_MARKERS = 30
TELLING_GENES = 20
LEAST_GROUP = 5

# Fitted by benchmarks/adaptive_doubt.py, on blood, pancreas, stomach and cell lines.
WEIGHTS = {"constant": -1.95, "markers_behind": 8.35, "apart": 1.0, "margin": -4.59}
# On those tissues a sample's strangeness is under -0.3 against its own tissue's reference, and
# mostly over 0.3 against another's. Between these two, the bar for its cells' misfit comes down.
STRANGENESS = 0.05, 0.3
MISFIT_BARS = 1.0, -0.1
MISFIT_WEIGHT = 8


def evidence(
    shares: np.ndarray,
    weights: sparse.csr_matrix,
    profiles: np.ndarray,
    labels: np.ndarray,
    margins: np.ndarray,
) -> pd.DataFrame:
    """A row for each sampled cell. `shares` and the types' `profiles` have the same genes."""
    both_ways = weights + weights.T + sparse.eye(len(labels), dtype=np.float32)
    sizes = both_ways.sum(axis=1).A
    average = sparse.csr_matrix(both_ways.multiply(1 / sizes))
    # One imagined cell of the type joins each neighbourhood: a few cells' noise is no novelty.
    cells = np.maximum(sizes / 3, 1)
    pooled = (cells * (average @ (average @ shares)) + profiles[labels]) / (cells + 1)
    seen, expected = np.log1p(pooled), np.log1p(profiles)
    markers = _marker_share(seen, expected, labels)
    margins = average @ (average @ margins)
    models, quality, best_markers = _best_claimants(seen, labels, markers, margins, len(profiles))
    return pd.DataFrame(
        {
            "markers": markers,
            "markers_behind": best_markers[labels] - markers,
            "apart": largest(np.abs(seen - models[labels]), TELLING_GENES).mean(axis=1),
            "margin": margins,
            "residual": _residual(seen, expected, labels, models, quality),
        }
    )


def log_odds(found: pd.DataFrame) -> np.ndarray:
    """Above 0 is novel: the cell is not its type's best claimant, or it is like no type at all."""
    rivalled = sum(weight * found.get(name, 1) for name, weight in WEIGHTS.items())
    misfit = 2 * found["residual"] - found["markers"] - found["margin"]
    # Even its best tenth fits poorly, and unlike cells share a name: it is not one hard type.
    strangeness = misfit.quantile(0.1) + (min(found["apart"].median(), 2) - 1) / 2
    bar = np.interp(strangeness, STRANGENESS, MISFIT_BARS)
    return np.maximum(rivalled, MISFIT_WEIGHT * (misfit - bar)).to_numpy()


def novel_groups(links: sparse.csr_matrix, is_novel: np.ndarray) -> np.ndarray:
    """Each sampled cell's group of novel neighbours, the largest first, or -1."""
    groups = np.full(len(is_novel), -1)
    if is_novel.any():
        among = links[is_novel][:, is_novel]
        parts = connected_components(among.multiply(among.T), directed=False)[1]
        sizes = np.bincount(parts)
        places = np.argsort(-sizes, kind="stable").argsort()
        groups[is_novel] = np.where(sizes >= LEAST_GROUP, places, -1)[parts]
    return groups


def _marker_share(seen: np.ndarray, expected: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How far the type's markers rise from their level in other types to their level in it."""
    elsewhere = (expected.sum(axis=0) - expected) / (len(expected) - 1)
    genes = np.argsort(elsewhere - expected, axis=1)[:, :TYPE_MARKERS][labels]
    low, high = (levels[labels[:, None], genes] for levels in (elsewhere, expected))
    rise = np.maximum(high - low, 1e-3)
    reached = np.clip((np.take_along_axis(seen, genes, axis=1) - low) / rise, 0, 1)
    return np.average(reached, axis=1, weights=rise**2)


def _best_claimants(
    seen: np.ndarray, labels: np.ndarray, markers: np.ndarray, margins: np.ndarray, n_types: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What each type looks like in this query, how far to trust that, and its share of markers."""
    models = np.zeros((n_types, seen.shape[1]), np.float32)
    quality, best_markers = np.zeros((2, n_types), np.float32)
    for code, cells in pd.Series(labels).groupby(labels).indices.items():
        number = int(np.clip(len(cells) // 10, LEAST_GROUP, 20))
        best = cells[np.argsort(-(markers + margins)[cells], kind="stable")[:number]]
        models[code], best_markers[code] = seen[best].mean(axis=0), markers[best].mean()
        quality[code] = min(1, len(cells) / LEAST_GROUP) * best_markers[code] ** 4
    return models, quality, best_markers


def _residual(
    seen: np.ndarray,
    expected: np.ndarray,
    labels: np.ndarray,
    models: np.ndarray,
    quality: np.ndarray,
) -> np.ndarray:
    """The difference from the type, less what the query's other types show of the protocol."""
    shifts = quality[:, None] * (models - expected)
    offsets = (shifts.sum(axis=0) - shifts) / (quality.sum() - quality + 0.01)[:, None]
    gaps = seen - expected[labels]
    return np.sqrt(np.minimum(gaps**2, (gaps - offsets[labels]) ** 2).mean(axis=1))
