"""scmap-cell's search for each query cell's ten most similar reference cells."""

from dataclasses import dataclass

import numpy as np
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.steps.expression import log_normalised
from annobench.support.kernels import kernel
from annobench.support.threads import map_cells

N_SLOTS = 10
CELLS_PER_BLOCK = 64


@dataclass(frozen=True)
class CellIndex:
    """The reference, with each cell reduced to one centroid in each chunk of genes."""

    genes: np.ndarray  # chunks x genes: their names
    centroids: np.ndarray  # chunks x centroids x genes, of length 1 or 0
    assignments: np.ndarray  # chunks x cells


def search(index: CellIndex, query: AnnData) -> tuple[np.ndarray, np.ndarray]:
    """Query cells x 10: the neighbours and their similarities, unsorted as in the package."""
    n_chunks, n_centroids, chunk_length = index.centroids.shape
    columns = query.var_names.get_indexer(index.genes.ravel())
    present = columns >= 0
    if not present.any():
        raise NotApplicableError("the query has none of the genes that scmap selects")
    # The package adds this for each chunk that the query wholly lacks.
    absent_chunks = (~present.reshape(index.genes.shape).any(axis=1)).sum()
    offset = absent_chunks * n_centroids * query.n_obs
    table_rows = index.assignments.T + n_centroids * np.arange(n_chunks)
    table_rows = np.ascontiguousarray(table_rows, dtype=np.uint32)

    def search_block(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        values = np.zeros((len(columns), rows.stop - rows.start))
        values[present] = log_normalised(query, columns[present], rows).T
        products = index.centroids @ values.reshape(n_chunks, chunk_length, -1)
        neighbours, sums = _fill_slots(products.reshape(n_chunks * n_centroids, -1), table_rows)
        divisor = np.sqrt(n_chunks) * np.linalg.norm(values, axis=0)
        return neighbours, (sums + offset) / np.where(divisor > 0, divisor, 1)[:, None]

    results = map_cells(search_block, query.n_obs, CELLS_PER_BLOCK)
    neighbours, similarities = (np.concatenate(parts) for parts in zip(*results, strict=True))
    return neighbours, similarities


@kernel("void(f8[:, ::1], u4[::1], f8[::1])", inline="always")
def _sum_rows(table: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    sums[:] = 0
    grouped = len(rows) - len(rows) % 5
    # Five rows at a time spare most loads and stores of the sums.
    for start in range(0, grouped, 5):
        first, second, third = rows[start], rows[start + 1], rows[start + 2]
        fourth, fifth = rows[start + 3], rows[start + 4]
        for cell in range(len(sums)):
            three = table[first, cell] + table[second, cell] + table[third, cell]
            sums[cell] += three + table[fourth, cell] + table[fifth, cell]
    for row in rows[grouped:]:
        for cell in range(len(sums)):
            sums[cell] += table[row, cell]


@kernel("Tuple((i8[:, ::1], f8[:, ::1]))(f8[:, ::1], u4[:, ::1])")
def _fill_slots(products: np.ndarray, table_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each reference cell, in order, takes the first weakest slot if it is strictly better.

    `products` is centroids x query cells, and `table_rows` lists each reference cell's centroids.
    """
    n_cells = products.shape[1]
    neighbours = np.zeros((n_cells, N_SLOTS), np.int64)
    slots = np.full((n_cells, N_SLOTS), -np.inf)
    weakest = np.full(n_cells, -np.inf)
    sums = np.empty(n_cells)
    for candidate in range(len(table_rows)):
        _sum_rows(products, table_rows[candidate], sums)
        for cell in range(n_cells):
            if sums[cell] > weakest[cell]:
                slot = 0
                while slots[cell, slot] != weakest[cell]:
                    slot += 1
                neighbours[cell, slot] = candidate
                slots[cell, slot] = lowest = sums[cell]
                for slot in range(N_SLOTS):
                    lowest = min(lowest, slots[cell, slot])
                weakest[cell] = lowest
    return neighbours, slots
