"""A made-up tissue, as sparse as droplet data, that can be measured with several protocols."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

N_GENES = 1200
TYPES = list("ABCDEF")


def tissue(sizes, *, seed=0, depth=2500, protocol=0.0, organ=0):
    """`sizes` maps types to numbers of cells. `protocol` is the spread of each gene's bias."""
    body, rng = np.random.default_rng(organ), np.random.default_rng([seed, 1])
    base = body.normal(0, 1.3, N_GENES)
    rises = body.uniform(1, 3.5, (6, N_GENES)) * (body.random((6, N_GENES)) < 0.04)
    rates = np.exp(base + rises + np.random.default_rng(99).normal(0, protocol, N_GENES))
    labels = rng.permutation(np.repeat(list(sizes), list(sizes.values())))
    rates = (rates / rates.sum(axis=1, keepdims=True))[pd.Index(TYPES).get_indexer(labels)]
    counts = rng.poisson(depth * rates * rng.gamma(4, 0.25, rates.shape))
    obs = pd.DataFrame({"cell_type": labels}, index=[f"c{n}" for n in range(len(labels))])
    var = pd.DataFrame(index=[f"GENE{n}" for n in range(N_GENES)])
    return anndata.AnnData(sparse.csr_matrix(counts, dtype=np.float32), obs, var)


def even(cells, types=TYPES):
    return dict.fromkeys(types, cells)


def accuracy(cells, column="annobench"):
    return (cells.obs[column].astype(object) == cells.obs["cell_type"].astype(object)).mean()


def markers_of(cells, number=10):
    means = np.log1p(cells.to_df().groupby(cells.obs["cell_type"], observed=True).mean())
    return {name: [*(own - means.mean()).nlargest(number).index] for name, own in means.iterrows()}
