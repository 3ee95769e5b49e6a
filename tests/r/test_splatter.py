import numpy as np
import pytest
from r_packages import require_r

from annobench.bench.simulate.splatter import splatter


@pytest.fixture(autouse=True)
def _needs_splatter():
    require_r("splatter")


def test_dropout_only_removes_counts_and_the_seed_decides():
    settings = {"n_cells": 200, "n_genes": 300, "group_prob": [1, 3], "de_fac_scale": [0.2, 0.5]}
    cells, again, other = (splatter(seed=seed, **settings) for seed in (1, 1, 2))
    observed, true = cells.X.toarray(), cells.layers["true"].toarray()
    assert cells.shape == (200, 300)
    assert cells.X.format == cells.layers["true"].format == "csr"
    assert np.all((observed == true) | (observed == 0))
    assert cells.X.nnz < cells.layers["true"].nnz
    assert np.median(true.sum(axis=1)) == pytest.approx(np.exp(11), rel=0.1)
    assert (cells.obs["cell_type"] == "Group2").mean() == pytest.approx(0.75, abs=0.1)
    assert (cells.X != again.X).nnz == 0 < (cells.X != other.X).nnz


def test_one_group_without_dropout():
    cells = splatter(n_cells=20, n_genes=50, dropout_mid=None)
    assert set(cells.obs["cell_type"]) == {"Group1"}
    assert (cells.layers["true"] != cells.X).nnz == 0
