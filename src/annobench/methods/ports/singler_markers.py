"""What both SingleRs share: markers for pairs of types, and scores on a set of types' markers."""

from functools import cache

import numpy as np
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.steps.ranks import SortedProfiles, cell_levels
from annobench.support.kernels import kernel
from annobench.support.threads import map_threads

CELLS_PER_BLOCK = 128
CLOSE_TO_BEST = 0.05


def markers_per_pair(base: int, n_types: int | np.ndarray) -> np.ndarray:
    """SingleR takes a third fewer markers for each doubling of the number of types."""
    return np.round(base * (2 / 3) ** np.log2(n_types)).astype(np.int64)


def close_to_best(scores: np.ndarray) -> np.ndarray:
    return scores >= scores.max(axis=1, keepdims=True) - CLOSE_TO_BEST


def lead_over_median(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """SingleR's delta: how far the label's score lies above the cell's median score."""
    return scores[np.arange(len(codes)), codes] - np.median(scores, axis=1)


@kernel("i4[:, ::1](f8[:, ::1], i8, f8[::1], i8[::1], i8)")
def _best_genes(
    by_gene: np.ndarray, own: int, reach: np.ndarray, order: np.ndarray, length: int
) -> np.ndarray:
    """One type's list against each type; among equal genes the earlier comes first.

    `reach` is the most that a gene can lead by, so the walk ends where none can enter a list.
    """
    n_types = by_gene.shape[1]
    lists, leads = np.full((n_types, length), -1, np.int32), np.zeros((n_types, length))
    least, filled = np.full(n_types, 5e-324), np.zeros(n_types, np.int64)
    least[own] = np.inf
    for step, gene in enumerate(order):
        if step % 64 == 0 and reach[gene] < least.min():
            break
        values, entering = by_gene[gene], 0
        for other in range(n_types):
            entering += values[own] - values[other] >= least[other]
        for other in range(n_types if entering else 0):
            lead = values[own] - values[other]
            if lead < least[other]:
                continue
            place = filled[other]
            while place > 0 and (
                leads[other, place - 1] < lead
                or (leads[other, place - 1] == lead and lists[other, place - 1] > gene)
            ):
                if place < length:
                    lists[other, place] = lists[other, place - 1]
                    leads[other, place] = leads[other, place - 1]
                place -= 1
            if place < length:
                lists[other, place], leads[other, place] = gene, lead
                filled[other] = min(filled[other] + 1, length)
                least[other] = max(least[other], leads[other, length - 1])
    return lists


class PairMarkers:
    """For each ordered pair of types, the genes that are higher in the first, best first.

    `query_columns` gives each gene's column in the query. A gene that it lacks (-1) keeps its
    place in the lists and is never used.
    """

    def __init__(self, profiles: np.ndarray, query_columns: np.ndarray, length: int) -> None:
        self.n_types = len(profiles)
        by_gene = np.ascontiguousarray(profiles.T, dtype=float)
        reach = np.ascontiguousarray(profiles - profiles.min(axis=0), dtype=float)
        lists = np.stack(
            map_threads(
                lambda own: _best_genes(by_gene, own, reach[own], np.argsort(-reach[own]), length),
                range(self.n_types),
            )
        )
        genes = np.flatnonzero(np.bincount(lists[lists >= 0], minlength=len(query_columns)))
        genes = genes[query_columns[genes] >= 0]
        if len(genes) < 2:
            raise NotApplicableError(
                "fewer than two of the query's genes differ between the reference's types"
            )
        positions = np.full(len(query_columns) + 1, -1, np.int32)  # the last maps -1 to itself
        positions[genes] = np.arange(len(genes))
        self.lists = positions[lists]
        self.query_columns = query_columns[genes]
        self.profiles = SortedProfiles(profiles[:, genes])
        self.mentions = cache(self._count_mentions)

    def _count_mentions(self, length: int) -> np.ndarray:
        listed = self.lists[:, :, :length]
        return np.bincount(listed[listed >= 0], minlength=len(self.query_columns)).astype(np.int32)


@kernel("void(i4[:, :, ::1], b1[::1], i8, b1[::1], i8, i4[::1])")
def _recount(
    lists: np.ndarray,
    old_types: np.ndarray,
    old_length: int,
    types: np.ndarray,
    length: int,
    mentions: np.ndarray,
) -> None:
    """Update how many of the lists in use hold each gene, touching only what changes."""
    if 2 * types.sum() ** 2 < old_types.sum() ** 2:  # then counting afresh is less work
        mentions[:] = 0
        old_types, old_length = types, 0
    involved = np.flatnonzero(old_types | types)
    for higher in involved:
        for lower in involved:
            before = old_length if old_types[higher] and old_types[lower] else 0
            after = length if types[higher] and types[lower] else 0
            change = 1 if after > before else -1
            for place in range(np.uint64(min(before, after)), np.uint64(max(before, after))):
                gene = lists[higher, lower, place]
                if gene >= 0:
                    mentions[np.uint32(gene)] += change


@kernel("void(i4[:, :, ::1], b1[:, ::1], i8[::1], b1[:, ::1], i8[::1], i4[:, ::1])")
def _recount_cells(
    lists: np.ndarray,
    old_types: np.ndarray,
    old_lengths: np.ndarray,
    types: np.ndarray,
    lengths: np.ndarray,
    mentions: np.ndarray,
) -> None:
    for cell in range(len(types)):
        if types[cell].any():
            _recount(
                lists,
                old_types[cell],
                old_lengths[cell],
                types[cell],
                lengths[cell],
                mentions[cell],
            )


class Scorer:
    """Scores a block of query cells, round after round, each on its own candidates' markers."""

    def __init__(self, markers: PairMarkers, query: AnnData, rows: slice, length: int) -> None:
        self._markers = markers
        self._levels = cell_levels(query, markers.query_columns, rows)
        n_cells = len(self._levels)
        self._types = np.ones((n_cells, markers.n_types), bool)
        self._lengths = np.full(n_cells, length)
        self._mentions = np.tile(markers.mentions(length), (n_cells, 1))

    def narrow(self, candidates: np.ndarray, lengths: np.ndarray | int) -> None:
        """Use the first `lengths` markers of each pair of candidates. A cell with none is done."""
        lengths = np.full(len(candidates), lengths)
        _recount_cells(
            self._markers.lists, self._types, self._lengths, candidates, lengths, self._mentions
        )
        self._types, self._lengths = candidates.copy(), lengths

    def gene_counts(self) -> np.ndarray:
        return np.count_nonzero(self._mentions, axis=1)

    def scores(self) -> np.ndarray:
        """Cells x types: Spearman correlation, NaN if undefined, and -inf for other types."""
        return self._markers.profiles.spearman(self._levels, self._mentions > 0, self._types)
