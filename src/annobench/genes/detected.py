"""Which cells have a count in some genes."""

import numpy as np
import pandas as pd
from anndata import AnnData


def holds_counts(cells: AnnData, genes: pd.Index | list[str]) -> np.ndarray:
    """For each cell, whether it has a count in any of these genes."""
    is_among = cells.var_names.isin(genes)
    if is_among.all() or cells.uns.get("values") == "aligned":
        return np.diff(cells.X.indptr) > 0
    return cells.X @ is_among.astype(np.float32) > 0
