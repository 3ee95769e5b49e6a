"""Prepared datasets on disk: h5ad files in the smallest exact types, read without a spare copy."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.io import read_elem
from scipy import sparse

from annobench.files import atomic, stored

_SHORT = np.iinfo(np.uint16).max
_CHUNK = 2**18  # values under one checksum


def write_cells(cells: AnnData, path: Path) -> None:
    matrix = cells.X
    with atomic(path) as partial:
        AnnData(obs=cells.obs, var=cells.var, uns=cells.uns, obsm=dict(cells.obsm)).write_h5ad(
            partial
        )
        # Without a chunk cache, a full disk fails the write itself and not a later clean-up.
        with h5py.File(partial, "a", rdcc_nbytes=0) as file:
            group = file.create_group("X")
            group.attrs.update(
                {"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": matrix.shape}
            )
            _write_array(group, "data", _narrowed(matrix.data))
            _write_array(group, "indices", _narrowed(matrix.indices))
            _write_array(group, "indptr", matrix.indptr)


def _write_array(group: h5py.Group, name: str, values: np.ndarray) -> None:
    chunks = (min(len(values), _CHUNK),) if len(values) else None
    group.create_dataset(name, data=values, chunks=chunks, fletcher32=True)


def _narrowed(values: np.ndarray) -> np.ndarray:
    if values.min(initial=0) < 0 or values.max(initial=0) > _SHORT:
        return values
    short = values.astype(np.uint16)
    return short if np.array_equal(short, values) else values


def read_cells(path: Path) -> AnnData:
    with stored(path, path.parent), h5py.File(path) as file:
        group = file["X"]
        arrays = (
            group["data"].astype(np.float32)[:],
            group["indices"].astype(np.int32)[:],
            group["indptr"][:],
        )
        matrix = sparse.csr_matrix(arrays, shape=tuple(group.attrs["shape"]))
        return AnnData(
            matrix, **{part: read_elem(file[part]) for part in ("obs", "var", "uns", "obsm")}
        )


def read_frames(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`obs` and `var`, without the matrix."""
    with stored(path, path.parent), h5py.File(path) as file:
        return read_elem(file["obs"]), read_elem(file["var"])
