"""Huang's simulated pair: true counts as the reference, those after dropout as the query."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.bench.config.simulations import Draw
from annobench.errors import InputError
from annobench.support.threads import blocks


def simulate_pair(draw: Draw) -> Iterator[tuple[str, AnnData]]:
    """The filtered reference, then the query. With `apart` they are different cells."""
    if draw.simulator == "splatter":
        from annobench.bench.simulate.splatter import splatter as simulate
    else:
        from annobench.bench.simulate.splat import splat as simulate

    size, apart = draw.splat.n_cells, draw.apart
    settings = draw.splat.model_dump() | {"n_cells": 2 * size if apart else size}
    drawn = simulate(**settings, seed=draw.seed)
    sides = {
        "reference": (drawn.layers["true"], slice(size)),
        "query": (drawn.X, slice(-size, None)),
    }
    obs, genes = drawn.obs[["cell_type"]], drawn.var_names
    del drawn
    for side in ("reference", "query"):
        counts, rows = sides.pop(side)
        counts = counts[rows] if apart else counts
        yield side, _filtered(counts, obs.iloc[rows], genes, draw.min_genes, draw.min_cells)


def _filtered(
    counts: sparse.csr_matrix, obs: pd.DataFrame, genes: pd.Index, min_genes: int, min_cells: int
) -> AnnData:
    passed = np.diff(counts.indptr) >= min_genes
    if not passed.any():
        raise InputError(f"no simulated cell has {min_genes} detected genes: lower `min_genes`")
    if not passed.all():
        counts, obs = counts[passed], obs[passed]
    # In blocks, since counting all at once would copy the indices to twice their width.
    expressing = sum(
        np.bincount(counts.indices[block], minlength=len(genes))
        for block in blocks(counts.nnz, 10**7)
    )
    kept = np.flatnonzero(expressing >= min_cells)
    labels = pd.Categorical(obs["cell_type"].astype(str))
    return AnnData(
        counts if len(kept) == len(genes) else counts[:, kept],
        obs=obs.assign(cell_type=labels),
        var=pd.DataFrame(index=genes[kept]),
    )
