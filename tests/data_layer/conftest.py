from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from annobench.io.load import load_dataset
from annobench.io.sources import DatasetSpec

SHARED = Path(__file__).parents[3] / "shared"


@pytest.fixture
def cells():
    """3 types x 40 cells x 300 genes, all of which pass the default filter."""
    counts = np.random.default_rng(0).poisson(3, (120, 300)).astype(np.float32)
    obs = pd.DataFrame(
        {"cell_type": np.repeat(["alpha", "beta", "delta"], 40), "donor": np.tile([1, 2], 60)},
        index=[f"c{number}" for number in range(120)],
    )
    var = pd.DataFrame(index=[f"G{number}" for number in range(300)])
    return AnnData(sparse.csr_matrix(counts), obs, var)


@pytest.fixture
def load(tmp_path):
    """Load a path, or an AnnData by way of a file."""

    def run(source, **options):
        if isinstance(source, AnnData):
            source.write_h5ad(tmp_path / "cells.h5ad")
            source = tmp_path / "cells.h5ad"
        return load_dataset(DatasetSpec(path=source, **options), tmp_path / "cache")

    return run


@pytest.fixture
def shared():
    if not (SHARED / "data").exists():
        pytest.skip("the real files of ../shared are absent")
    return SHARED
