"""Droplet-like counts of any number of cells and types: about 1,800 detected of 15,000 genes."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

N_GENES = 15_000
FAMILIES = 10
DEPTH = 4000


def atlas(n_cells: int, n_types: int, seed: int = 0) -> AnnData:
    """The types come in families of similar ones, and are the same for every seed."""
    body, rng = np.random.default_rng(0), np.random.default_rng([seed, 1])

    def changes(rows: int, share: float) -> np.ndarray:
        return body.normal(0, 1.5, (rows, N_GENES)) * (body.random((rows, N_GENES)) < share)

    levels = body.normal(0, 2, N_GENES) + changes(FAMILIES, 0.1)[np.arange(n_types) % FAMILIES]
    rates = np.exp(np.minimum(levels + changes(n_types, 0.03), 7))
    rates /= rates.sum(axis=1, keepdims=True)
    codes = rng.permutation(np.arange(max(n_cells, n_types)) % n_types)[:n_cells]
    blocks = [
        sparse.csr_matrix(rng.multinomial(DEPTH, rates[part]), dtype=np.float32)
        for part in np.array_split(codes, 1 + n_cells // 1000)
    ]
    labels = pd.Categorical([f"type {code}" for code in codes])
    obs = pd.DataFrame({"cell_type": labels}, [f"cell{number}" for number in range(n_cells)])
    var = pd.DataFrame(index=[f"GENE{number}" for number in range(N_GENES)])
    return AnnData(sparse.vstack(blocks, format="csr"), obs, var)
