"""Seurat's CCA integration of a reference and a query, with Huang et al.'s settings."""

from pathlib import Path

import numpy as np
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.rbridge import convert, session
from annobench.methods.rbridge.aliases import Aliases, numbered

SCRIPT = Path(__file__).with_suffix(".R")
ANCHOR_GENES = 10_000
DIMENSIONS = 30


def align(reference: AnnData, query: AnnData, seed: int) -> tuple[AnnData, AnnData]:
    """Both sides' corrected values, on the anchor genes in the reference's order.

    No label is read. Gene names must be unique, and spelled alike on both sides.
    """
    shared = reference.var_names.intersection(query.var_names)
    sizes = {
        "reference cells": reference.n_obs,
        "query cells": query.n_obs,
        "shared genes": len(shared),
    }
    for what, size in sizes.items():
        if size <= DIMENSIONS:
            raise NotApplicableError(f"alignment needs over {DIMENSIONS} {what}, and has {size}")
    for cells in (reference, query):
        convert.check_fits(cells.X)

    integrate = session.load_function(SCRIPT, "integrate", ["Seurat"])
    names = Aliases(genes=[*reference.var_names, *query.var_names])
    counts = (
        convert.matrix_to_r(cells.X, names.genes(cells.var_names), numbered(prefix, cells.n_obs))
        for cells, prefix in ((reference, "R"), (query, "Q"))
    )
    *corrected, kept = session.call(
        integrate,
        *counts,
        convert.text_to_r(names.genes(shared)),
        ANCHOR_GENES,
        DIMENSIONS,
        convert.seed_to_r(seed),
        reword=names.restore,
    )
    genes = shared[convert.numbers_from_r(kept, np.int64) - 1]
    aligned_reference, aligned_query = (
        AnnData(
            convert.matrix_from_r(values),
            obs=cells.obs.copy(),
            var=cells.var.loc[genes],
            uns={**cells.uns, "values": "aligned"},
        )
        for cells, values in zip((reference, query), corrected, strict=True)
    )
    return aligned_reference, aligned_query
