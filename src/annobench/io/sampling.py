"""Samples of cells that need no seed, so that the same file always gives the same one."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

SAMPLED_CELLS = 4000
RUN_CELLS = 20  # neighbours in a file are read in one piece
LEAST_DEPTH_SHARE = 0.1
PER_TYPE = 30, 300  # a reference's types are never cut to fewer cells, or left with more


def sample_rows(detected: np.ndarray) -> np.ndarray:
    """Evenly spaced runs of cells, given how many genes each detects.

    An unfiltered file is mostly near-empty droplets, which would crowd out its cells.
    """
    rows = np.flatnonzero(detected)
    if len(rows) > SAMPLED_CELLS:
        depths = np.bincount(detected)
        entries = np.cumsum(depths * np.arange(len(depths)))
        usual = np.searchsorted(entries, entries[-1] / 2)
        rows = np.flatnonzero(detected >= LEAST_DEPTH_SHARE * usual)
    if len(rows) <= SAMPLED_CELLS:
        return rows
    starts = np.linspace(0, len(rows) - RUN_CELLS, SAMPLED_CELLS // RUN_CELLS).astype(int)
    return rows[(starts[:, None] + np.arange(RUN_CELLS)).ravel()]


def balanced_sample(reference: AnnData, most_cells: int | None) -> AnnData:
    """As many cells of each type, taken from its donors or studies in turn."""
    if most_cells is None:
        return reference
    labels = reference.obs["cell_type"].cat.codes.to_numpy()
    groups = reference.obs["group"].cat.codes.to_numpy() if "group" in reference.obs else 0
    rows = balanced_rows(labels, groups, lots_of(reference.X), most_cells)
    return reference if len(rows) == reference.n_obs else reference[rows].copy()


def lots_of(counts: sparse.csr_matrix) -> np.ndarray:
    """Each cell's lot comes from the cell itself, so that the order of the cells can't matter."""
    totals = (counts @ np.ones(counts.shape[1], np.float32)).round().astype(np.int64)
    return pd.util.hash_array(totals * 2**18 + np.diff(counts.indptr))


def balanced_rows(
    labels: np.ndarray, groups: np.ndarray | int, lots: np.ndarray, most_cells: int
) -> np.ndarray:
    limit = np.clip(most_cells // len(np.unique(labels)), *PER_TYPE)
    cells = pd.DataFrame({"type": labels, "group": groups, "lot": lots})
    cells = cells.sort_values("lot", kind="stable")
    cells["turn"] = cells.groupby(["type", "group"]).cumcount()
    return np.sort(cells.sort_values("turn", kind="stable").groupby("type").head(limit).index)
