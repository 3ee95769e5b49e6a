"""Prepared datasets on disk: h5ad files whose matrix is packed into blocks of cells.

A block holds the gaps between its genes and its counts, mostly one byte each, under
Zstandard. That takes a quarter of the plain arrays' room, and is as quick to read.
"""

from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import zstandard
from anndata import AnnData
from anndata.io import read_elem
from scipy import sparse

from annobench.support.files import atomic, stored

_BLOCK_VALUES = 2**18
_BYTE = 255


def write_cells(cells: AnnData, path: Path) -> None:
    matrix, indptr = cells.X, cells.X.indptr
    firsts = np.searchsorted(indptr, np.arange(0, indptr[-1], _BLOCK_VALUES), side="right") - 1
    bounds = np.unique([0, *firsts, cells.n_obs])
    packer = zstandard.ZstdCompressor(level=1, write_checksum=True)
    with atomic(path) as partial:
        AnnData(obs=cells.obs, var=cells.var, uns=cells.uns, obsm=dict(cells.obsm)).write_h5ad(
            partial
        )
        # Without a chunk cache, a full disk fails the write itself and not a later clean-up.
        with h5py.File(partial, "a", rdcc_nbytes=0) as file:
            group, ends = file.create_group("packed"), [0]
            content = group.create_dataset("bytes", (0,), "u1", maxshape=(None,), chunks=(2**16,))
            for start, stop in pairwise(indptr[bounds]):
                gaps = np.diff(matrix.indices[start:stop], prepend=0).astype(np.int32)
                for values in (gaps, matrix.data[start:stop].astype(np.float32)):
                    packed = np.frombuffer(packer.compress(_as_bytes(values)), np.uint8)
                    ends.append(ends[-1] + len(packed))
                    content.resize((ends[-1],))
                    content[ends[-2] :] = packed
            for name, values in {"ends": ends, "bounds": bounds, "indptr": indptr}.items():
                group.create_dataset(name, data=values, fletcher32=True)


def _as_bytes(values: np.ndarray) -> bytes:
    """One byte for each value, and after those in full the ones that a byte can't hold."""
    small = np.clip(values, 0, _BYTE).astype(np.uint8)
    small[small != values] = _BYTE
    return small.tobytes() + values[small == _BYTE].tobytes()


def _from_bytes(content: bytes, size: int, dtype: type) -> np.ndarray:
    small = np.frombuffer(content, np.uint8, size)
    values: np.ndarray = small.astype(dtype)
    values[small == _BYTE] = np.frombuffer(content, dtype, offset=size)
    return values


def read_cells(path: Path, rows: np.ndarray | None = None) -> AnnData:
    """All cells, or these distinct rows in this order, with no spare copy of the matrix."""
    with stored(path, path.parent), h5py.File(path) as file:
        obs, var, uns, obsm = (read_elem(file[part]) for part in ("obs", "var", "uns", "obsm"))
        rows = np.arange(len(obs)) if rows is None else rows
        matrix = sparse.csr_matrix(_unpacked(file["packed"], rows), shape=(len(rows), len(var)))
        return AnnData(matrix, obs.iloc[rows], var, uns, obsm={k: v[rows] for k, v in obsm.items()})


def _unpacked(group: h5py.Group, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ends, bounds, indptr = (group[name][:] for name in ("ends", "bounds", "indptr"))
    starts = np.append(0, np.cumsum(np.diff(indptr)[rows]))
    places = np.full(len(indptr) - 1, -1)
    places[rows] = starts[:-1]
    data, indices = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    content, unpack = group["bytes"], zstandard.ZstdDecompressor().decompress
    for block, (first, last) in enumerate(pairwise(bounds)):
        if not len(wanted := np.flatnonzero(places[first:last] >= 0)):
            continue
        begin, middle, end = ends[2 * block : 2 * block + 3]
        packed, edges = content[begin:end], indptr[first : last + 1] - indptr[first]
        genes = _from_bytes(unpack(packed[: middle - begin]), edges[-1], np.int32)
        counts = _from_bytes(unpack(packed[middle - begin :]), edges[-1], np.float32)
        genes.cumsum(out=genes)
        spans = np.column_stack([places[first + wanted], edges[wanted], edges[wanted + 1]])
        for place, start, stop in spans.tolist():
            indices[place : place + stop - start] = genes[start:stop]
            data[place : place + stop - start] = counts[start:stop]
    return data, indices, starts


def read_frames(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`obs` and `var`, without the matrix."""
    with stored(path, path.parent), h5py.File(path) as file:
        return read_elem(file["obs"]), read_elem(file["var"])


def count_cells(path: Path) -> int:
    with stored(path, path.parent), h5py.File(path) as file:
        return len(file["packed/indptr"]) - 1
