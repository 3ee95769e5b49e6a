"""singleCellNet from counts to labels, with the settings of Huang et al."""

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.contract import Prediction
from annobench.methods.ports.singlecellnet.features import choose_genes, choose_pairs
from annobench.methods.ports.singlecellnet.forest import vote_shares
from annobench.methods.steps.expression import type_codes

CELLS_PER_TYPE = 100
LEAST_TYPE_SIZE = 5
HELD_OUT_CELLS = 3
N_DECOYS = 10
N_TREES = 1000


def _draw_training_cells(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cells of each type that is large enough, type after type in order of first appearance."""
    members = (np.flatnonzero(codes == code) for code in pd.unique(codes))
    drawn = [
        rng.choice(cells, min(CELLS_PER_TYPE, len(cells) - HELD_OUT_CELLS), replace=False)
        for cells in members
        if len(cells) >= LEAST_TYPE_SIZE
    ]
    if len(drawn) < 2:
        raise NotApplicableError(f"needs two types with at least {LEAST_TYPE_SIZE} cells each")
    cells = np.concatenate(drawn)
    if len(cells) < N_DECOYS:
        raise NotApplicableError(
            f"needs {N_DECOYS} training cells, after {HELD_OUT_CELLS} of each type are held out"
        )
    return cells


def learn_features(
    reference: AnnData, cells: np.ndarray, query_genes: pd.Index
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The genes, the pairs of positions among them, and the cells x pairs features.

    `cells` are rows of the reference, with those of a type next to each other.
    """
    shared = np.flatnonzero(reference.var_names.isin(query_genes))
    counts = reference.X[cells]
    if len(shared) < reference.n_vars:
        counts = counts[:, shared]
    codes, _ = pd.factorize(type_codes(reference)[0][cells])
    genes, values = choose_genes(counts, codes)
    pairs = choose_pairs(values, codes)
    return reference.var_names[shared[genes]], pairs, _compare(values, pairs)


def _compare(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return (values[pairs[:, 0]] > values[pairs[:, 1]]).T


def annotate(reference: AnnData, query: AnnData, seed: int = 0) -> Prediction:
    """Label cells by the forest's vote. Where the class of shuffled decoys wins, give no type."""
    rng = np.random.default_rng(seed)
    codes, types = type_codes(reference)
    cells = _draw_training_cells(codes, rng)
    genes, pairs, features = learn_features(reference, cells, query.var_names)
    decoys = rng.permuted(rng.permuted(features, axis=0)[:N_DECOYS], axis=1)
    query_counts = query.X[:, query.var_names.get_indexer(genes)].toarray(order="F").T

    shares = vote_shares(
        np.vstack([features, decoys]),
        np.append(codes[cells], np.full(N_DECOYS, len(types))),
        _compare(query_counts, pairs),
        N_TREES,
        rng,
    )
    winners, scores = shares.argmax(axis=1), shares[:, :-1]
    winners[winners == len(types)] = -1
    return Prediction.from_codes(winners, types, scores.max(axis=1), scores)
