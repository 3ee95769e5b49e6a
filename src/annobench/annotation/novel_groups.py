"""The groups of novel cells, and the genes that mark each."""

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.genes.names import described_genes
from annobench.methods.adaptive.features import shares

GENES_SHOWN = 10
LEAST_DETECTED = 0.25
LEAST_LOG_RATIO = 0.4


def mean_logs(cells: AnnData, rows: np.ndarray) -> pd.Series:
    """ln(1 + the cells' mean count per 10,000), for each gene."""
    counts = cells.X[np.asarray(rows)]
    total = shares(counts, 10_000).sum(axis=0).A1
    return pd.Series(np.log1p(total / max(1, counts.shape[0])), cells.var_names)


def readable_names(var: pd.DataFrame) -> pd.Series:
    """Each gene's symbol, or its name where it has none."""
    symbols = described_genes(var)["symbol"]
    return symbols.where(symbols.fillna("") != "", var.index)


def describe_novel_groups(
    table: pd.DataFrame, sample: AnnData, reference: AnnData | None
) -> pd.DataFrame:
    """A marker is higher in the group than in the sample's other cells and in its nearest type."""
    found = []
    for group, cells in table.groupby("novel_group", observed=True):
        nearest = cells["nearest"].mode().iloc[0]
        is_member = (sample.obs["novel_group"] == group).to_numpy()
        others = mean_logs(sample, ~is_member)
        if reference is not None:
            of_type = mean_logs(reference, reference.obs["cell_type"] == nearest)
            others = np.maximum(others, of_type.reindex(others.index, fill_value=0))
        excess = mean_logs(sample, is_member) - others
        is_common = sample.X[is_member].getnnz(axis=0) >= LEAST_DETECTED * is_member.sum()
        genes = excess[is_common & (excess > LEAST_LOG_RATIO)].nlargest(GENES_SHOWN).index
        found.append((group, len(cells), nearest, ", ".join(readable_names(sample.var)[genes])))
    groups = pd.DataFrame(found, columns=["group", "cells", "nearest", "genes"])
    kinds = {"group": "category", "cells": int, "nearest": "category", "genes": "category"}
    return groups.astype(kinds).rename(index=str)
