"""Any supported file as an AnnData, with nothing cleaned."""

from pathlib import Path

import anndata
from anndata import AnnData

from annobench.config.datasets import Orientation
from annobench.data.unreadable import reading


def read_any(path: Path, *, orientation: Orientation | None = None) -> AnnData:
    """The file as it is, as cells x genes."""
    with reading(path):
        return anndata.read_h5ad(path)
