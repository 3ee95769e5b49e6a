"""Labelling a large query block by block, so that its size does not decide the memory."""

from collections.abc import Callable, Iterator

import numpy as np
from anndata import AnnData
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.genes.pairing import Pair, holds_counts
from annobench.io.blocks import BLOCK_CELLS, CountBlocks
from annobench.io.sampling import SAMPLED_CELLS
from annobench.methods.calling import call_method, check_applicable, checked_params
from annobench.methods.contract import Prediction
from annobench.methods.record import MethodSpec
from annobench.support.display import progress
from annobench.support.threads import blocks, in_threads

LEAST_CELLS = {"sampled": SAMPLED_CELLS, "cells": 20_000}
REFITTED_CELLS = 20_000  # in a block of a method with no separate fit


def label_in_blocks(
    spec: MethodSpec, function: Callable, pair: Pair, query: CountBlocks, seed: int
) -> Prediction:
    """`pair` has the query's sample."""
    if not holds_counts(pair.query, pair.reference.var_names).any():
        raise NotApplicableError("no query cell has a count in the shared genes")
    check_applicable(spec, pair.reference, pair.query)
    genes, size, mapper = np.arange(pair.query.n_vars), BLOCK_CELLS, in_threads
    is_shared = pair.query.var_names.isin(pair.reference.var_names).astype(np.float32)

    def refit(counts: sparse.csr_matrix) -> Prediction:
        cells = AnnData(counts, var=pair.query.var, uns=pair.query.uns)
        given = {"reference": pair.reference, "markers": None, "query": cells}
        return call_method(spec, function, **given, seed=seed)[0]

    if fit := getattr(function, "fit", None):
        np.random.seed(seed)
        label = fit(pair.reference, pair.query, **checked_params(function, spec.params, 2, seed))
        genes = label.genes
    else:
        label, size, mapper = refit, REFITTED_CELLS, _in_turn
    places = np.full(pair.query.n_vars + 1, -1)
    places[genes] = np.arange(len(genes))

    def label_block(rows: slice) -> Prediction:
        counts = query.read(rows, places[pair.columns])
        has_evidence = counts @ is_shared[genes] > 0
        if has_evidence.all():
            return label(counts).take(np.arange(len(has_evidence)))
        # A block of empty droplets borrows one cell, to learn the answer's columns.
        given = counts[has_evidence] if has_evidence.any() else _a_cell(pair, genes)
        return label(given).take(np.where(has_evidence, has_evidence.cumsum() - 1, -1))

    parts = []
    with progress(query.n_obs, "cells") as bar:
        for part in mapper(label_block, blocks(query.n_obs, size)):
            parts.append(part)
            bar.update(len(part.labels))
    return Prediction.joined(parts)


def _in_turn(function: Callable, items: object) -> Iterator:
    """Such a method has threads of its own."""
    return map(function, items)  # type: ignore[call-overload]


def _a_cell(pair: Pair, genes: np.ndarray) -> sparse.csr_matrix:
    return pair.query.X[holds_counts(pair.query, pair.reference.var_names).argmax()][:, genes]
