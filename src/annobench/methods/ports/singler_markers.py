"""What both SingleRs share: markers for pairs of types, and scores on a set of types' markers."""

from itertools import permutations

import numpy as np
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.kernels import kernel
from annobench.methods.steps.ranks import SortedProfiles, cell_levels, top_positions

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


class PairMarkers:
    """For each ordered pair of types, the genes that are higher in the first, best first.

    `query_columns` gives each gene's column in the query. A gene that it lacks (-1) keeps its
    place in the lists and is never used.
    """

    def __init__(self, profiles: np.ndarray, query_columns: np.ndarray, length: int) -> None:
        self.n_types = len(profiles)
        lists = np.full((self.n_types, self.n_types, length), -1)
        for higher, lower in permutations(range(self.n_types), 2):
            difference = profiles[higher] - profiles[lower]
            best = top_positions(difference, length)
            best = best[difference[best] > 0]
            lists[higher, lower, : len(best)] = best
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
        n_cells, n_genes = self._levels.shape
        self._types = np.ones((n_cells, markers.n_types), bool)
        self._lengths = np.full(n_cells, length)
        listed = markers.lists[:, :, :length]
        mentions = np.bincount(listed[listed >= 0], minlength=n_genes).astype(np.int32)
        self._mentions = np.tile(mentions, (n_cells, 1))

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
