"""The work on each cell. Each is summed on its own, so that its block can't change the result."""

import numpy as np

from annobench.support.kernels import kernel


@kernel("f4[:, ::1](f4[::1], i4[::1], i8[::1], f4[::1], f4[::1], f4[:, ::1])", fastmath=True)
def project_shapes(
    logs: np.ndarray,
    genes: np.ndarray,
    starts: np.ndarray,
    scales: np.ndarray,
    is_marker: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """`shapes(logs * scales) @ weights` for sparse rows, which overwrites `logs`.

    The markers set a cell's mean and length.
    """
    result = np.zeros((len(starts) - 1, weights.shape[1]), np.float32)
    n_markers, column_sums = is_marker.sum(), weights.sum(axis=0)
    for cell in range(len(result)):
        row, total, squares = result[cell], 0.0, 0.0
        first, last = starts[cell], starts[cell + 1]
        for at in range(first, last):
            value = logs[at] = logs[at] * scales[genes[at]]
            total += value * is_marker[genes[at]]
            squares += value * value * is_marker[genes[at]]
        # Four genes at a time, so that the sums are read and written less often.
        rest = last - (last - first) % 4
        for at in range(first, rest, 4):
            a, b, c, d = logs[at], logs[at + 1], logs[at + 2], logs[at + 3]
            of_a, of_b = weights[genes[at]], weights[genes[at + 1]]
            of_c, of_d = weights[genes[at + 2]], weights[genes[at + 3]]
            for j in range(len(row)):
                row[j] += a * of_a[j] + b * of_b[j] + c * of_c[j] + d * of_d[j]
        for at in range(rest, last):
            for j in range(len(row)):
                row[j] += logs[at] * weights[genes[at], j]
        mean = total / n_markers
        length = np.sqrt(max(squares - mean * total, 1e-6))
        for column in range(len(row)):
            row[column] = (row[column] - mean * column_sums[column]) / length
    return result


@kernel("i8[:, ::1](f4[:, ::1], f4[:, ::1], i8)", fastmath=True)
def nearest_columns(points: np.ndarray, columns: np.ndarray, number: int) -> np.ndarray:
    """For each point, the columns with which it has the largest products, the best first."""
    found = np.zeros((len(points), number), np.int64)
    products, best = np.empty(columns.shape[1], np.float32), np.empty(number, np.float32)
    for cell in range(len(points)):
        products[:], best[:] = 0, -1e30
        for axis in range(points.shape[1]):
            value = points[cell, axis]
            for column in range(len(products)):
                products[column] += value * columns[axis, column]
        least = best[-1]
        for column in range(len(products)):
            if products[column] > least:
                place = number - 1
                while place > 0 and products[column] > best[place - 1]:
                    best[place], found[cell, place] = best[place - 1], found[cell, place - 1]
                    place -= 1
                best[place], found[cell, place] = products[column], column
                least = best[-1]
    return found
