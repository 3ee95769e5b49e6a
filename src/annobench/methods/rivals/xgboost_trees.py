"""Gradient-boosted trees (Chen and Guestrin 2016) on the log-normalised variable genes."""

from typing import Any

import pandas as pd
from anndata import AnnData
from rival_steps import (
    as_answer,
    log_normalised,
    on_shared_genes,
    threads,
    type_codes,
    variable_genes,
)
from xgboost import XGBClassifier


def annotate(
    reference: AnnData, query: AnnData, seed: int, n_genes: int, **trees: Any
) -> pd.DataFrame:
    known, new = on_shared_genes(log_normalised(reference), log_normalised(query))
    genes, (codes, types) = variable_genes(known, n_genes), type_codes(reference)
    # Sparse, so that a gene which was not detected takes the branch that is learnt for a gap.
    model = XGBClassifier(random_state=seed, n_jobs=threads(), **trees).fit(
        known[:, genes].X, codes
    )
    return as_answer(model.predict_proba(new[:, genes].X), types)
