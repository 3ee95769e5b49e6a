"""The two cases on which the original packages' output was recorded."""

from functools import cache
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

SHARED = Path(__file__).parents[2] / "shared"
CASES = ["sim-hard", "real-a"]
NO_TYPE = r"unassigned|Unassigned|unknown|Unknown|rand|Node\d+|NA|"


def shared(relative):
    """A file of other people's data, which is not in the repository."""
    if not (SHARED / relative).exists():
        pytest.skip(f"needs ../shared/{relative}")
    return SHARED / relative


def case_folder(case):
    if case == "sim-hard":
        return Path(__file__).parent / "data" / case
    return shared(f"originals/{case}")


def as_method_input(counts, genes, labels=None, cells=None):
    """An AnnData in the form that the method contract promises."""
    matrix = sparse.csr_matrix(counts, dtype=np.float32)
    matrix.eliminate_zeros()
    matrix.sort_indices()
    names = [f"cell{i}" for i in range(matrix.shape[0])] if cells is None else cells
    obs = pd.DataFrame(index=list(names))
    if labels is not None:
        obs["cell_type"] = pd.Categorical([str(label) for label in labels])
    return anndata.AnnData(matrix, obs=obs, var=pd.DataFrame(index=list(genes)))


@cache
def load_case(case):
    """The labelled reference and the unlabelled query. Shared between tests: don't change them."""
    reference, query = (
        anndata.read_h5ad(case_folder(case) / f"{side}.h5ad") for side in ("reference", "query")
    )
    labels = reference.obs["cell_type"]
    return (
        as_method_input(reference.X, reference.var_names, labels, reference.obs_names),
        as_method_input(query.X, query.var_names, cells=query.obs_names),
    )


def recorded_table(case, name):
    return pd.read_csv(case_folder(case) / name, keep_default_na=False)


def recorded_labels(case, name, column="label"):
    """A package's labels, with None wherever it gave no type."""
    labels = recorded_table(case, f"{name}.csv")[column].astype(str)
    return np.where(labels.str.fullmatch(NO_TYPE), None, labels)


def recorded_markers(case):
    table = recorded_table(case, "markers-top10.csv")
    return table.groupby("cluster", sort=False)["gene"].agg(list).to_dict()


def agreement(labels, others):
    assert len(labels) == len(others)
    return np.mean([one == other for one, other in zip(labels, others, strict=True)])
