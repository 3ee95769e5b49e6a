"""Seurat's label transfer: anchors in the reference's PCA vote for the query cells near them."""

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.contract import Prediction
from annobench.methods.ports.seurat_anchors import K_SCORE, Anchors, embed, find_anchors
from annobench.methods.steps.expression import type_codes
from annobench.methods.steps.neighbours import nearest
from annobench.support.kernels import kernel

K_WEIGHT = 50
BANDWIDTH = 4  # (2 / sd.weight)^2


@kernel("void(i8[:, ::1], f8[:, ::1], i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def _add_votes(
    neighbours: np.ndarray,
    closeness: np.ndarray,
    first_anchors: np.ndarray,
    anchor_types: np.ndarray,
    anchor_scores: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Seurat stops at `K_WEIGHT` anchors, not cells, so the farther cells are seldom reached."""
    for cell in range(len(neighbours)):
        left = K_WEIGHT
        for place, neighbour in enumerate(neighbours[cell]):
            first = first_anchors[neighbour]
            taken = min(left, first_anchors[neighbour + 1] - first)
            for anchor in range(first, first + taken):
                strength = closeness[cell, place] * anchor_scores[anchor]
                votes[cell, anchor_types[anchor]] += 1 - np.exp(-strength / BANDWIDTH)
            left -= taken


def transfer(anchors: Anchors, components: np.ndarray, reference: AnnData) -> Prediction:
    """Each query cell's weighted vote among the anchors nearest to it in `components`."""
    codes, types = type_codes(reference)
    order = np.argsort(anchors.query_cells, kind="stable")
    anchored, first_anchors = np.unique(anchors.query_cells[order], return_index=True)
    if len(anchored) < K_WEIGHT:
        raise NotApplicableError(
            f"too few anchors: {len(anchored)} query cells have one, and Seurat needs {K_WEIGHT}"
        )
    neighbours, distances = nearest(components, components[anchored], K_WEIGHT)
    farthest = distances[:, -1:]
    votes = np.zeros((len(components), len(types)))
    _add_votes(
        neighbours,
        1 - distances / np.where(farthest > 0, farthest, 1),
        np.append(first_anchors, len(order)),
        codes[anchors.reference_cells[order]],
        anchors.scores[order],
        votes,
    )
    totals = votes.sum(axis=1)
    scores = votes / np.where(totals > 0, totals, 1)[:, None]
    as_met = pd.unique(codes)  # a tie goes to the type met first in the reference
    best = np.where(totals > 0, as_met[scores[:, as_met].argmax(axis=1)], -1)
    return Prediction.from_codes(best, types, scores.max(axis=1), scores)


def annotate(reference: AnnData, query: AnnData) -> Prediction:
    """`FindTransferAnchors` and `TransferData` on 30 components, with Seurat's defaults."""
    for name, cells in (("reference", reference), ("query", query)):
        if cells.n_obs <= K_SCORE:
            raise NotApplicableError(
                f"the {name} has {cells.n_obs} cells, and Seurat needs more than {K_SCORE}"
            )
    known, unknown, loadings = embed(reference, query)
    return transfer(find_anchors(known, unknown, loadings), unknown.components, reference)
