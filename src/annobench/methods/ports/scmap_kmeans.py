"""k-means by Hartigan and Wong's rule: move a point whenever that lowers the sum of squares.

scikit-learn has only Lloyd's rule, which stops at poorer partitions.
"""

import numpy as np

from annobench.support.kernels import kernel
from annobench.support.threads import blocks

MOST_ROUNDS = 50
MOST_SWEEPS = 50
POINTS_PER_BLOCK = 2048


def kmeans(
    points: np.ndarray, n_clusters: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray] | None:
    """The centres and each point's cluster, or None if there are too few distinct points."""
    starts = _distinct_sample(points, n_clusters, rng)
    if len(starts) < n_clusters:
        return None
    # With these two rows, squared distances are one matrix product.
    squares = np.einsum("ij,ij->i", points, points)
    extended = np.vstack([points.T, squares, np.ones(len(points))]).astype(np.float32, "C")
    clusters = _cheapest(extended, points[starts], np.ones(n_clusters), np.full(len(points), -1))
    clusters[starts] = np.arange(n_clusters)  # so that rounding leaves no cluster empty
    sizes = np.bincount(clusters)
    centres = _means(points, clusters, sizes)
    for _ in range(MOST_ROUNDS):
        rivals = _cheapest(extended, centres, sizes / (sizes + 1), excluded=clusters)
        if not _transfer(points, clusters, rivals, centres, sizes):
            break
    # Afresh, since a centre that should be 0 must not keep the rounding errors of its moves.
    return _means(points, clusters, sizes), clusters


def _distinct_sample(points: np.ndarray, count: int, rng: np.random.Generator) -> list[int]:
    found: dict[bytes, int] = {}
    for position in rng.permutation(len(points)):
        found.setdefault(points[position].tobytes(), position)
        if len(found) == count:
            break
    return list(found.values())


def _means(points: np.ndarray, clusters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(clusters, column) / sizes for column in points.T])


def _cheapest(
    extended: np.ndarray,
    centres: np.ndarray,
    weights: np.ndarray,
    excluded: np.ndarray,
) -> np.ndarray:
    """For each point, the centre with the least weighted squared distance."""
    terms = np.vstack([-2 * centres.T, np.ones(len(centres)), (centres**2).sum(axis=1)])
    terms = (terms * weights).astype(np.float32)
    parts = blocks(len(excluded), POINTS_PER_BLOCK)
    return np.concatenate([_least(terms.T @ extended[:, at], excluded[at]) for at in parts])


@kernel("i8[::1](f4[:, ::1], i8[::1])")
def _least(costs: np.ndarray, excluded: np.ndarray) -> np.ndarray:
    """`argmin` down each column, but for one row. NumPy's is slow along so short an axis."""
    for point in range(len(excluded)):
        if excluded[point] >= 0:
            costs[excluded[point], point] = np.inf
    least, best = costs[0].copy(), np.zeros(len(excluded), np.int32)
    for centre in range(1, len(costs)):
        for point in range(len(best)):
            cost, known = costs[centre, point], least[point]
            best[point] = max(best[point], np.int32(centre) * np.int32(cost < known))
            least[point] = min(cost, known)
    return best.astype(np.int64)


@kernel("b1(f8[:, ::1], i8[::1], i8[::1], f8[:, ::1], i8[::1])")
def _transfer(
    points: np.ndarray,
    clusters: np.ndarray,
    rivals: np.ndarray,
    centres: np.ndarray,
    sizes: np.ndarray,
) -> bool:
    """Swap points between their cluster and its rival until none gains. Tell if any moved."""
    n_points, n_dimensions = points.shape
    changed_at = np.zeros(len(centres), np.int64)
    step = last_move = 0
    for _ in range(MOST_SWEEPS):
        for point in range(n_points):
            step += 1
            own, rival = np.uint64(clusters[point]), np.uint64(rivals[point])
            if step - max(changed_at[own], changed_at[rival]) > n_points or sizes[own] == 1:
                continue
            to_own = to_rival = 0.0
            for axis in range(n_dimensions):
                to_own += (points[point, axis] - centres[own, axis]) ** 2
                to_rival += (points[point, axis] - centres[rival, axis]) ** 2
            left, joined = sizes[own] - 1, sizes[rival] + 1
            if to_rival * (sizes[rival] * left) >= to_own * (sizes[own] * joined):
                continue
            for axis in range(n_dimensions):
                centres[own, axis] -= (points[point, axis] - centres[own, axis]) / left
                centres[rival, axis] += (points[point, axis] - centres[rival, axis]) / joined
            sizes[own], sizes[rival] = left, joined
            clusters[point], rivals[point] = rival, own
            changed_at[own] = changed_at[rival] = last_move = step
        if step - last_move >= n_points:
            break
    return last_move > 0
