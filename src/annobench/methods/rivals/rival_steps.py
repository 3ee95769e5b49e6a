"""What the rivals share: scanpy's usual preparation, and the form of an answer."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
import pandas as pd
import scanpy as sc
from anndata import AnnData


def log_normalised(cells: AnnData) -> AnnData:
    values = AnnData(cells.X.copy(), obs=cells.obs.copy(), var=cells.var[[]])
    sc.pp.normalize_total(values, target_sum=10_000)
    sc.pp.log1p(values)
    return values


def on_shared_genes(reference: AnnData, query: AnnData) -> tuple[AnnData, AnnData]:
    genes = reference.var_names[reference.var_names.isin(query.var_names)]
    return reference[:, genes].copy(), query[:, genes].copy()


def variable_genes(values: AnnData, number: int) -> pd.Index:
    """Of log-normalised values."""
    values = values[:, values.X.getnnz(axis=0) > 0].copy()
    sc.pp.highly_variable_genes(values, n_top_genes=min(number, values.n_vars))
    return values.var_names[values.var["highly_variable"]]


def batches(cells: AnnData, side: str) -> np.ndarray:
    """The donors, or else the side as a whole."""
    groups = cells.obs["group"].astype(str) if "group" in cells.obs else [""] * cells.n_obs
    return np.array([f"{side} {group}" for group in groups])


def type_codes(reference: AnnData) -> tuple[np.ndarray, pd.Index]:
    """In the order in which the types first occur, so that their names can't matter."""
    codes, types = pd.factorize(reference.obs["cell_type"].astype(str))
    return codes, pd.Index(types)


def threads() -> int | None:
    """As many as the run was granted, if that is known."""
    return int(os.environ.get("OMP_NUM_THREADS", 0)) or None


def as_answer(probabilities: Any, types: pd.Index) -> pd.DataFrame:
    scores = pd.DataFrame(np.asarray(probabilities), columns=types)[sorted(types)]
    best = np.asarray(probabilities).argmax(axis=1)
    first = pd.DataFrame({"label": types[best], "confidence": scores.max(axis=1)})
    return pd.concat([first, scores], axis=1)
