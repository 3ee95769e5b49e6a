"""Harmony (Korsunsky et al. 2019) on both sides together, then a vote of the nearest neighbours.

These are nearest by angle, as Harmony itself compares cells.
"""

import anndata
import harmonypy
import numpy as np
import pandas as pd
import scanpy as sc
from anndata import AnnData
from rival_steps import as_answer, batches, log_normalised, on_shared_genes, threads, type_codes
from sklearn.neighbors import KNeighborsClassifier


def annotate(
    reference: AnnData, query: AnnData, seed: int, n_genes: int, n_components: int, n_neighbors: int
) -> pd.DataFrame:
    sides = on_shared_genes(log_normalised(reference), log_normalised(query))
    both = anndata.concat(sides, label="side", index_unique="-")
    both = both[:, both.X.getnnz(axis=0) > 0].copy()
    both.obs["batch"] = np.append(batches(reference, "reference"), batches(query, "query"))
    sc.pp.highly_variable_genes(both, n_top_genes=n_genes, batch_key="side", subset=True)
    sc.pp.scale(both, max_value=10)
    components = sc.pp.pca(both.X, min(n_components, min(both.shape) - 1), random_state=seed)
    corrected = harmonypy.run_harmony(
        components, both.obs, "batch", random_state=seed, ncores=threads() or 0
    ).Z_corr
    codes, types = type_codes(reference)
    # A reference of profiles has a row or two for each type, and a larger vote would be a lottery.
    usual_size = int(np.median(np.bincount(codes)))
    vote = KNeighborsClassifier(min(n_neighbors, usual_size), metric="cosine")
    vote.fit(corrected[: reference.n_obs], codes)
    return as_answer(vote.predict_proba(corrected[reference.n_obs :]), types)
