"""Exact Euclidean nearest neighbours.

A single-precision matrix product gives a lower bound on every distance. Only the few pairs that
the bound can't rule out are measured in double precision, so its rounding never shows.
"""

import numpy as np

from annobench.support.kernels import kernel
from annobench.support.threads import blocks, map_threads

POINTS_PER_BLOCK = 128
CANDIDATES_PER_BLOCK = 2048
RUN = 32  # bounds that are compared at once, in vector instructions


@kernel("f8(f8[:, ::1], i8, f8[:, ::1], i8)", fastmath=True)
def _squared_distance(points: np.ndarray, point: int, among: np.ndarray, other: int) -> float:
    total = 0.0
    for axis in range(points.shape[1]):
        total += (points[point, axis] - among[other, axis]) ** 2
    return total


@kernel("f4[:, ::1](f4[:, ::1], i8)", fastmath=True)
def _least_of_lanes(bounds: np.ndarray, n_lanes: int) -> np.ndarray:
    """Each point's least bound among candidates 0, n, 2n ..., among 1, n + 1 ..., and so on."""
    least = bounds[:, :n_lanes].copy()
    for point in range(len(bounds)):
        for start in range(n_lanes, bounds.shape[1] - n_lanes + 1, n_lanes):
            for lane in range(n_lanes):
                least[point, lane] = min(least[point, lane], bounds[point, np.uint64(start + lane)])
    return least


@kernel("void(f4[:, ::1], f8[:, ::1], f8[:, ::1], i8, i8[:, ::1], f8[:, ::1])")
def _keep_nearest(
    bounds: np.ndarray,
    points: np.ndarray,
    among: np.ndarray,
    offset: int,
    indices: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Merge the candidates from `offset` on into each point's sorted list."""
    last = indices.shape[1] - 1
    width = bounds.shape[1]
    for point in range(len(points)):
        limit = np.float32(squares[point, last])
        for start in range(0, width, RUN):
            if start + RUN <= width:
                hits = np.int32(0)
                for step in range(RUN):
                    hits |= np.int32(bounds[point, np.uint64(start + step)] <= limit)
                if not hits:
                    continue
            for column in range(start, min(start + RUN, width)):
                if bounds[point, np.uint64(column)] > limit:
                    continue
                square = _squared_distance(points, point, among, offset + column)
                if square >= squares[point, last]:
                    continue
                place = last
                while place > 0 and squares[point, place - 1] > square:
                    squares[point, place] = squares[point, place - 1]
                    indices[point, place] = indices[point, place - 1]
                    place -= 1
                squares[point, place] = square
                indices[point, place] = offset + column
                limit = np.float32(squares[point, last])


def _slack(n_axes: int) -> float:
    """The most by which single precision can be wrong, as a share of the squared lengths."""
    return 4 * (n_axes + 4) * float(np.finfo(np.float32).eps)


def _with_lengths(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Squared lengths, understated by the slack."""
    return centred, np.einsum("ij,ij->i", centred, centred) * (1 - _slack(centred.shape[1]))


def nearest(points: np.ndarray, among: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `points`, the positions of and distances to its `k` nearest rows of `among`.

    Nearest first; of equally near rows, the earlier. A point that is in `among` finds itself.
    """
    if not 1 <= k <= len(among):
        raise ValueError(f"can't find {k} neighbours among {len(among)} points")
    points = np.ascontiguousarray(points, dtype=np.float64)
    among = np.ascontiguousarray(among, dtype=np.float64)
    if not (np.isfinite(points).all() and np.isfinite(among).all()):
        raise ValueError("can't find neighbours of points with missing or infinite coordinates")
    centre = among.mean(axis=0)
    centred, lengths = _with_lengths(among - centre)
    right = np.column_stack([centred, lengths, np.ones(len(among))]).astype(np.float32)
    indices = np.zeros((len(points), k), dtype=np.int64)
    squares = np.full((len(points), k), np.inf)
    longest, n_lanes = lengths.max(), RUN * (1 + 3 * k // RUN)

    def search(rows: slice) -> None:
        centred, lengths = _with_lengths(points[rows] - centre)
        left = np.column_stack([-2 * centred, np.ones(len(centred)), lengths]).astype(np.float32)
        for columns in blocks(len(among), CANDIDATES_PER_BLOCK):
            bounds = left @ right[columns].T
            if columns.start == 0 and n_lanes <= bounds.shape[1]:
                # k candidates are no farther than this, so most others need not enter the list.
                reach = np.partition(_least_of_lanes(bounds, n_lanes), k - 1)[:, k - 1]
                reach = reach + 4 * _slack(points.shape[1]) * (lengths + longest) + 1e-30
                squares[rows] = reach[:, None]
            _keep_nearest(bounds, points[rows], among, columns.start, indices[rows], squares[rows])

    map_threads(search, blocks(len(points), POINTS_PER_BLOCK))
    return indices, np.sqrt(squares)
