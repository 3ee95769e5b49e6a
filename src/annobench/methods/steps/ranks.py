"""Spearman correlation of cells with profiles, ranked afresh within any subset of genes.

A cell is sorted once, into *levels*: 0 for its lowest value, 1 for the next and so on. Its ranks
within a subset then follow from counting levels. Ranks are centred and doubled, which makes them
whole numbers, so sums are exact and equal correlations really tie. Normalising a cell changes
none of this, so counts are used as they are.
"""

import numpy as np
from anndata import AnnData

from annobench.support.kernels import kernel

# Counting beats sorting unless the largest count is this many times the number of values.
_COUNTING_RANGE = 16


def top_positions(values: np.ndarray, count: int) -> np.ndarray:
    """Where the `count` largest values are, largest first; ties keep their order."""
    cut = max(len(values) - count, 0)
    chosen = np.flatnonzero(values >= np.partition(values, cut)[cut])
    return chosen[np.argsort(-values[chosen], kind="stable")[:count]]


def centred_ranks(values: np.ndarray) -> np.ndarray:
    """Twice each value's distance from the mean rank, tied values sharing their average."""
    _, levels, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (2 * sizes.cumsum() - sizes - len(values))[levels]


@kernel("void(f4[::1], i4[::1])")
def _fill_levels(values: np.ndarray, levels: np.ndarray) -> None:
    largest, whole = 0, True
    for gene in range(len(values)):
        levels[gene] = np.int32(min(max(values[gene], 0), 2**30))
        whole &= levels[gene] == values[gene]
        largest = max(largest, levels[gene])
    if whole and largest <= _COUNTING_RANGE * len(values):
        occurs = np.zeros(largest + 1, np.int32)
        for gene in range(len(values)):
            occurs[np.uint32(levels[gene])] = 1
        up_to = occurs.cumsum()
        for gene in range(len(values)):
            levels[gene] = up_to[np.uint32(levels[gene])] - 1
        return
    order = np.argsort(values, kind="mergesort")
    level = 0
    for position, gene in enumerate(order):
        level += position > 0 and values[gene] != values[order[position - 1]]
        levels[gene] = level


@kernel("void(f4[::1], i4[::1], i8[::1], u4[::1], i4[:, ::1])")
def _csr_levels(
    data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, columns: np.ndarray, out: np.ndarray
) -> None:
    values = np.empty(out.shape[1] + 1, np.float32)  # the last takes the unwanted genes
    for cell in range(len(out)):
        values[:] = 0
        for entry in range(np.uint64(indptr[cell]), np.uint64(indptr[cell + 1])):
            values[columns[np.uint32(indices[entry])]] = data[entry]
        _fill_levels(values[:-1], out[cell])


def cell_levels(cells: AnnData, genes: np.ndarray, rows: slice) -> np.ndarray:
    """Cells x genes: how many distinct lower values the cell has among these distinct columns."""
    columns = np.full(cells.n_vars, len(genes), np.uint32)
    columns[genes] = np.arange(len(genes))
    indptr = cells.X.indptr[rows.start : rows.stop + 1].astype(np.int64)
    levels = np.empty((len(indptr) - 1, len(genes)), np.int32)
    _csr_levels(cells.X.data, cells.X.indices, indptr, columns, levels)
    return levels


@kernel("i8(i4[::1], i8)")
def _sizes_to_ranks(by_level: np.ndarray, total: int) -> int:
    """Replace each level's size by its centred rank, and return the cell's sum of squares."""
    below = squares = 0
    for level in range(len(by_level)):
        size = by_level[level]
        rank = 2 * below + size - total
        by_level[level] = rank
        squares += size * rank * rank
        below += size
    return squares


@kernel("f8[::1](i4[:, ::1], i8[::1], i8[::1], i8[::1])")
def spearman_on_genes(
    levels: np.ndarray, cells: np.ndarray, genes: np.ndarray, profile_ranks: np.ndarray
) -> np.ndarray:
    """Some rows of `levels` against one profile's `centred_ranks` on `genes`; NaN if constant."""
    correlations = np.empty(len(cells))
    profile_squares = float((profile_ranks**2).sum())
    chosen = np.empty(len(genes), np.uint32)
    by_level = np.zeros(levels.shape[1], np.int32)
    for position, cell in enumerate(cells):
        highest = np.uint32(0)
        for gene in range(len(genes)):
            level = np.uint32(levels[cell, np.uint64(genes[gene])])
            chosen[gene] = level
            by_level[level] += 1
            highest = max(highest, level)
        squares = _sizes_to_ranks(by_level[: highest + 1], len(genes))
        product = 0
        for gene in range(len(genes)):
            product += by_level[chosen[gene]] * profile_ranks[gene]
        by_level[: highest + 1] = 0
        correlations[position] = product / np.sqrt(squares * profile_squares)
    return correlations


@kernel("UniTuple(i8, 2)(i4[::1], b1[::1], i4[::1])")
def _pack_ranks(levels: np.ndarray, in_use: np.ndarray, packed: np.ndarray) -> tuple[int, int]:
    """Store 2 x centred rank + 1 for genes in use, else 0. Return their number and squares."""
    highest = total = 0
    for gene in range(len(levels)):
        highest = max(highest, levels[gene])
        total += in_use[gene]
    chosen = np.empty(total + 1, np.uint32)
    found = np.uint64(0)
    for gene in range(len(levels)):
        chosen[found] = gene
        found += np.uint64(in_use[gene])
    by_level = np.zeros(highest + 1, np.int32)
    for gene in chosen[:total]:
        by_level[np.uint32(levels[gene])] += 1
    squares = _sizes_to_ranks(by_level, total)
    packed[:] = 0
    for gene in chosen[:total]:
        packed[gene] = 2 * by_level[np.uint32(levels[gene])] + 1
    return total, squares


@kernel("UniTuple(i8, 3)(i4[::1], u4[::1])", inline="always")
def _walk(packed: np.ndarray, order: np.ndarray) -> tuple[int, int, int]:
    """Number the genes in use 1, 2, ... along `order`.

    Return how many there are, the sum of the cell's ranks, and that of number x rank.
    """
    number = total = product = 0
    for step in range(len(order)):
        entry = packed[order[step]]
        number += entry & 1
        total += entry
        product += number * entry
    return number, (total - number) // 2, (product - number * (number + 1) // 2) // 2


@kernel("Tuple((u4[:, ::1], i8[:, ::1]))(b1[::1], u4[:, ::1], i8[:, ::1], i8[::1])")
def _only_genes(
    keep: np.ndarray, orders: np.ndarray, ties: np.ndarray, first_tie: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The orders without the other genes, and where the runs of ties lie in them."""
    shorter = np.empty((len(orders), keep.sum()), np.uint32)
    moved_ties = np.empty_like(ties)
    kept = np.empty(len(keep) + 1, np.uint32)
    kept_before = np.zeros(len(keep) + 1, np.uint64)
    for profile, order in enumerate(orders):
        found = np.uint64(0)
        for step in range(len(order)):
            kept[found] = order[step]
            found += np.uint64(keep[order[step]])
            kept_before[step + 1] = found
        for step in range(shorter.shape[1]):
            shorter[profile, step] = kept[step]
        for tie in range(first_tie[profile], first_tie[profile + 1]):
            moved_ties[tie, 0] = kept_before[ties[tie, 0]]
            moved_ties[tie, 1] = kept_before[ties[tie, 1]]
    return shorter, moved_ties


@kernel("f8[:, ::1](i4[:, ::1], b1[:, ::1], b1[:, ::1], u4[:, ::1], i8[:, ::1], i8[::1])")
def _spearman_on_own_genes(
    levels: np.ndarray,
    in_use: np.ndarray,
    wanted: np.ndarray,
    orders: np.ndarray,
    ties: np.ndarray,
    first_tie: np.ndarray,
) -> np.ndarray:
    correlations = np.full(wanted.shape, -np.inf)
    packed = np.empty(levels.shape[1], np.int32)
    for cell in range(len(levels)):
        if not wanted[cell].any():
            continue
        total, squares = _pack_ranks(levels[cell], in_use[cell], packed)
        for profile in np.flatnonzero(wanted[cell]):
            order = orders[profile]
            product = 2 * _walk(packed, order)[2]
            profile_squares = total**3 - total
            # The walk gave tied genes consecutive numbers; give them their average instead.
            for tie in range(first_tie[profile], first_tie[profile + 1]):
                size, rank_sum, numbered = _walk(packed, order[ties[tie, 0] : ties[tie, 1]])
                product += (size + 1) * rank_sum - 2 * numbered
                profile_squares -= size**3 - size
            correlations[cell, profile] = product / np.sqrt(squares * (profile_squares / 3))
    return correlations


class SortedProfiles:
    """Profiles x genes, sorted once for cells that each use their own subset of the genes."""

    def __init__(self, profiles: np.ndarray) -> None:
        self._orders = np.ascontiguousarray(profiles.argsort(axis=1), dtype=np.uint32)
        ties = []
        for profile in profiles:
            _, sizes = np.unique(profile, return_counts=True)
            stops = sizes.cumsum()
            ties.append(np.column_stack([stops - sizes, stops])[sizes > 1])
        self._ties = np.concatenate(ties)
        self._first_tie = np.cumsum([0, *map(len, ties)])

    def spearman(self, levels: np.ndarray, in_use: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Cells x profiles: -inf where not `wanted`, and NaN where either side is constant."""
        used = in_use[wanted.any(axis=1)].any(axis=0)
        orders, ties = _only_genes(used, self._orders, self._ties, self._first_tie)
        return _spearman_on_own_genes(levels, in_use, wanted, orders, ties, self._first_tie)
