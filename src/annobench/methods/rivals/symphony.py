"""Symphony (Kang et al. 2021), as symphonypy maps a query onto a reference."""

import pandas as pd
import scanpy as sc
import symphonypy
from anndata import AnnData
from rival_steps import (
    as_answer,
    batches,
    log_normalised,
    on_shared_genes,
    threads,
    type_codes,
    variable_genes,
)
from sklearn.neighbors import KNeighborsClassifier


def annotate(
    reference: AnnData, query: AnnData, seed: int, n_genes: int, n_components: int, n_neighbors: int
) -> pd.DataFrame:
    known, new = on_shared_genes(log_normalised(reference), log_normalised(query))
    known = known[:, variable_genes(known, n_genes)].copy()
    known.obs["batch"], new.obs["batch"] = batches(reference, "reference"), batches(query, "query")
    sc.pp.scale(known, max_value=10)
    sc.pp.pca(known, min(n_components, min(known.shape) - 1), zero_center=False, random_state=seed)
    # Also for one batch: without this step symphonypy 0.2.4 overcorrects, and loses a third.
    symphonypy.pp.harmony_integrate(known, key="batch", random_seed=seed, ncores=threads() or 0)
    symphonypy.tl.map_embedding(new, known, key="batch", use_genes_column=None)
    codes, types = type_codes(reference)
    # What `transfer_labels_kNN` does, which gives no share of the votes.
    vote = KNeighborsClassifier(n_neighbors)
    vote.fit(known.obsm["X_pca_harmony"], codes)
    return as_answer(vote.predict_proba(new.obsm["X_pca_harmony"]), types)
