"""Prepared datasets on disk: plain h5ad files, with counts and indices in the narrowest types.

Each cell's content key is stored too, so that a run can read its cells straight into their order.
"""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.io import read_elem
from scipy import sparse

from annobench.io.sampling import content_keys, gene_weights
from annobench.support.files import atomic, stored
from annobench.support.threads import blocks

_BLOCK_VALUES = 2**18  # read and written at once; few enough to stay in the processor's cache
_CHUNK_VALUES = 2**16
_KEYS, _KEYED_CELLS = "content_keys", 8192


def write_cells(cells: AnnData, path: Path) -> None:
    matrix, weights = cells.X, gene_weights(cells.var)
    keys = [content_keys(matrix[rows], weights) for rows in blocks(cells.n_obs, _KEYED_CELLS)]
    uns = {**cells.uns, _KEYS: np.concatenate([np.empty(0, np.uint64), *keys])}
    with atomic(path) as partial:
        AnnData(obs=cells.obs, var=cells.var, uns=uns, obsm=dict(cells.obsm)).write_h5ad(partial)
        # anndata would write the arrays in their wide types, or need a narrow copy of each.
        # In chunks and without their cache, a full disk fails the write and not a later clean-up.
        with h5py.File(partial, "a", rdcc_nbytes=0) as file:
            group = file.create_group("X")
            group.attrs.update(
                {"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": matrix.shape}
            )
            for name, values, dtype in (
                ("data", matrix.data, _narrowest_type(matrix.data)),
                ("indices", matrix.indices, np.uint16 if cells.n_vars <= 2**16 else np.int32),
                ("indptr", matrix.indptr, np.int64),
            ):
                chunk = min(max(len(values), 1), _CHUNK_VALUES)
                array = group.create_dataset(
                    name, values.shape, dtype, chunks=(chunk,), maxshape=(None,)
                )
                for block in blocks(len(values), _BLOCK_VALUES):
                    array[block] = values[block].astype(dtype)


def _narrowest_type(values: np.ndarray) -> type:
    if values.min(initial=0) < 0 or values.max(initial=0) >= 2**16:
        return np.float32
    parts = (values[block] for block in blocks(len(values), _BLOCK_VALUES))
    return np.uint16 if all((one == one.astype(np.uint16)).all() for one in parts) else np.float32


def read_cells(path: Path, rows: np.ndarray | None = None) -> AnnData:
    """All cells, or these distinct rows in this order, with no spare copy of the matrix."""
    with stored(path, path.parent), h5py.File(path) as file:
        obs, var = read_frames(path)
        uns, obsm = read_elem(file["uns"]), read_elem(file["obsm"])
        del uns[_KEYS]
        rows = np.arange(len(obs)) if rows is None else rows
        matrix = sparse.csr_matrix(_read_rows(file["X"], rows), shape=(len(rows), len(var)))
        return AnnData(matrix, obs.iloc[rows], var, uns, obsm={k: v[rows] for k, v in obsm.items()})


def _read_rows(group: h5py.Group, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Reads the file once from start to end, and copies each wanted cell to its place."""
    indptr = group["indptr"][:]
    starts = np.append(0, np.cumsum(np.diff(indptr)[rows]))
    data, indices = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    order = np.argsort(rows)
    spans = np.column_stack([starts[order], indptr[rows[order]], indptr[rows[order] + 1]])
    firsts = np.flatnonzero(np.diff(spans[:, 1] // _BLOCK_VALUES, prepend=-1))
    for source, target in ((group["data"], data), (group["indices"], indices)):
        for first, last in pairwise([*firsts, len(spans)]):
            begin = int(spans[first, 1])
            block = source[begin : spans[last - 1, 2]]
            for place, start, stop in spans[first:last].tolist():
                target[place : place + stop - start] = block[start - begin : stop - begin]
    return data, indices, starts


def read_frames(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`obs` and `var`, without the matrix."""
    with stored(path, path.parent):
        status = path.stat()
        obs, var = _frames(path, (status.st_ino, status.st_ctime_ns))
    return obs.copy(), var.copy()


@lru_cache(maxsize=2)
def _frames(path: Path, version: object) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Text is slow to read, and a task asks for that of its two files several times."""
    with h5py.File(path) as file:
        return read_elem(file["obs"]), read_elem(file["var"])


def read_keys(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's content key, and the number of genes that it detects."""
    with stored(path, path.parent), h5py.File(path) as file:
        return file["uns"][_KEYS][:], np.diff(file["X/indptr"][:])
