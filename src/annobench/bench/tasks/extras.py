"""What a method gets besides counts and labels. None of it may give the answer away."""

import numpy as np
import pandas as pd
from anndata import AnnData

MOST_EXPLAINED = 0.5  # of the labels' entropy, by groups that a method may see


def bare(cells: AnnData, side: str, with_embeddings: bool, **columns: pd.Categorical) -> AnnData:
    """Under cell names that say nothing, and group codes that the other side does not share."""
    obs = pd.DataFrame(columns, index=[f"{side}{number}" for number in range(cells.n_obs)])
    if side == "reference" and "study" in cells.obs:
        obs["study"] = pd.Categorical(pd.factorize(cells.obs["study"])[0].astype(str))
    if "group" in cells.obs:
        # By first appearance, which in a shuffled query says nothing of the groups' names.
        codes = pd.factorize(cells.obs["group"])[0]
        if side == "query" and reveals_types(codes, cells.obs["cell_type"]):
            codes = np.zeros_like(codes)
        obs["group"] = pd.Categorical([f"{side[0]}{code}" for code in codes])
    values = {"values": cells.uns["values"]} if "values" in cells.uns else {}
    obsm = dict(cells.obsm) if with_embeddings else {}
    return AnnData(cells.X, obs, cells.var, values, obsm=obsm)


def reveals_types(codes: np.ndarray, labels: pd.Series) -> bool:
    """As the samples of a sorted population do."""

    def entropy(values: np.ndarray) -> float:
        shares = np.unique(values, return_counts=True)[1] / len(values)
        return float(-(shares * np.log(shares)).sum())

    types = pd.factorize(labels)[0]
    shared = entropy(types) + entropy(codes) - entropy(types * (codes.max() + 1) + codes)
    return shared > MOST_EXPLAINED * min(entropy(types), entropy(codes)) + 1e-9
