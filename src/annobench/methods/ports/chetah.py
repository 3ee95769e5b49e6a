"""CHETAH 1.1.5 (de Kanter et al. 2019): cells descend a tree of types by rank correlation."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from annobench.errors import NotApplicableError
from annobench.methods.contract import Prediction
from annobench.methods.steps.expression import pseudo_bulk, type_codes
from annobench.methods.steps.ranks import (
    cell_levels,
    centred_ranks,
    spearman_on_genes,
    top_positions,
)
from annobench.support.threads import blocks, map_cells, map_threads

N_GENES = 200
LEAST_CONFIDENCE = 0.1
CELLS_PER_BLOCK = 1024


@dataclass
class Contrast:
    """One type against the opposite branch of a node."""

    own_type: int
    opposite: np.ndarray
    genes: np.ndarray
    profile_ranks: np.ndarray
    # The sorted correlations of the reference's cells, of the type and of the opposite branch.
    own_correlations: np.ndarray = field(init=False)
    opposite_correlations: np.ndarray = field(init=False)

    def correlate(self, levels: np.ndarray, cells: np.ndarray) -> np.ndarray:
        correlations = spearman_on_genes(levels, cells, self.genes, self.profile_ranks)
        correlations[np.isnan(correlations)] = 0
        return correlations

    def profile_score(self, levels: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """From -1, below every reference cell's correlation, to 1, above them all."""
        correlations = self.correlate(levels, cells)
        own, opposite = (
            np.searchsorted(known, correlations, side="right") / len(known)
            for known in (self.own_correlations, self.opposite_correlations)
        )
        return own + opposite - 1


@dataclass
class Node:
    """Two branches of types, and a contrast for each type, the first branch's first."""

    branches: tuple[np.ndarray, np.ndarray]
    contrasts: list[Contrast]


def annotate(reference: AnnData, query: AnnData, reject: bool = False) -> Prediction:
    """Send each cell down the tree. With `reject`, a cell that is unsure at any node has no type.

    The scores are the profile scores at the root, and the confidence is the lowest on the way.
    """
    codes, types = type_codes(reference)
    if len(types) < 3:
        raise NotApplicableError(f"CHETAH needs 3 types, and the reference has {len(types)}")
    genes = _shared_genes(reference, query)
    profiles = pseudo_bulk(reference, reference.var_names.get_indexer(genes))
    nodes = [_node(branches, profiles) for branches in split_types(profiles, pd.unique(codes))]

    contrasts = [contrast for node in nodes for contrast in node.contrasts]
    used = np.unique(np.concatenate([contrast.genes for contrast in contrasts]))
    for contrast in contrasts:
        contrast.genes = np.searchsorted(used, contrast.genes)
    _calibrate(contrasts, reference, reference.var_names.get_indexer(genes[used]))
    query_columns = query.var_names.get_indexer(genes[used])

    def classify(rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _descend(nodes, cell_levels(query, query_columns, rows))

    results = map_cells(classify, query.n_obs, CELLS_PER_BLOCK)
    labels, confidence, scores = (np.concatenate(parts) for parts in zip(*results, strict=True))
    if reject:
        labels[confidence < LEAST_CONFIDENCE] = -1
    return Prediction.from_codes(labels, types, confidence, scores)


def _shared_genes(reference: AnnData, query: AnnData) -> pd.Index:
    """In the package's order, which decides ties between genes."""
    shared = query.var_names[query.var_names.isin(reference.var_names)]
    if len(shared) < N_GENES:
        raise NotApplicableError(
            f"CHETAH needs {N_GENES} genes in both reference and query, and there are {len(shared)}"
        )
    return reference.var_names if len(shared) == reference.n_vars == query.n_vars else shared


def split_types(profiles: np.ndarray, types: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each node's two branches, depth first. The first branch holds the first of `types`."""
    ranks = np.array([centred_ranks(profile) for profile in profiles], dtype=float)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1)
    distances = np.maximum(1 - np.abs(ranks @ ranks.T), 0)
    pending = [types]
    while pending:
        members = pending.pop()
        if len(members) < 2:
            continue
        among = squareform(distances[np.ix_(members, members)], checks=False)
        left = hierarchy.to_tree(hierarchy.average(among)).left.pre_order()
        side = np.isin(np.arange(len(members)), left)
        first, second = members[side == side[0]], members[side != side[0]]
        yield first, second
        pending += [second, first]


def _node(branches: tuple[np.ndarray, np.ndarray], profiles: np.ndarray) -> Node:
    contrasts = []
    for branch, opposite in (branches, branches[::-1]):
        opposite_profile = profiles[opposite].mean(axis=0)
        for code in branch:
            genes = top_positions(np.abs(profiles[code] - opposite_profile), N_GENES)
            contrasts.append(Contrast(code, opposite, genes, centred_ranks(profiles[code, genes])))
    return Node(branches, contrasts)


def _calibrate(contrasts: list[Contrast], reference: AnnData, columns: np.ndarray) -> None:
    """Give each contrast the correlations of the reference's own cells."""
    codes, types = type_codes(reference)
    in_opposite = [np.isin(np.arange(len(types)), contrast.opposite) for contrast in contrasts]

    def correlate(rows: slice) -> list[tuple[np.ndarray, np.ndarray]]:
        levels = cell_levels(reference, columns, rows)
        return [
            (
                contrast.correlate(levels, np.flatnonzero(codes[rows] == contrast.own_type)),
                contrast.correlate(levels, np.flatnonzero(opposite[codes[rows]])),
            )
            for contrast, opposite in zip(contrasts, in_opposite, strict=True)
        ]

    by_block = map_threads(correlate, blocks(reference.n_obs, CELLS_PER_BLOCK))
    for contrast, *pairs in zip(contrasts, *by_block, strict=True):
        contrast.own_correlations, contrast.opposite_correlations = (
            np.sort(np.concatenate(parts)) for parts in zip(*pairs, strict=True)
        )


def _descend(nodes: list[Node], levels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's type, its lowest confidence on the way there, and its scores at the root."""
    root = nodes[0]
    # A cell's latest candidate tells which branch it is in, and in the end is its label.
    labels = np.full(len(levels), root.branches[0][0])
    lowest = np.full(len(levels), np.inf)
    for node in nodes:
        members = np.concatenate(node.branches)
        cells = np.flatnonzero(np.isin(labels, members))
        scores = np.column_stack([one.profile_score(levels, cells) for one in node.contrasts])
        best = scores.argmax(axis=1)
        first, second = np.hsplit(scores, [len(node.branches[0])])
        opposite = np.where(best < first.shape[1], second.mean(axis=1), first.mean(axis=1))
        labels[cells] = members[best]
        lowest[cells] = np.minimum(lowest[cells], scores.max(axis=1) - opposite)
        if node is root:
            root_scores = scores[:, members.argsort()]
    return labels, lowest, root_scores
