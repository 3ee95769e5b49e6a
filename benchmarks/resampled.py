"""Real cells drawn with replacement, written a block at a time as each tool stores them."""

import io
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.io import write_elem
from isal import igzip, isal_zlib
from scipy import sparse
from scipy.io import mmwrite

from annobench.io.load import load_counts
from annobench.support.threads import blocks

BLOCK_CELLS = 8192
LOOM_CHUNK = 64  # as loompy has it


@dataclass
class Resampled:
    dataset: Path  # with a column `cell_type`
    n_cells: int
    folder: Path

    def file(self, form: str) -> Path:
        """In one of `FORMS`. It is made only once."""
        end, write = FORMS[form]
        path = self.folder / f"{self.dataset.stem}-{self.n_cells}-{end}"
        if not path.exists():
            unfinished = path.with_name(f"unfinished-{path.name}")
            shutil.rmtree(unfinished, ignore_errors=True)
            write(self, unfinished)
            unfinished.rename(path)
        return path

    @cached_property
    def cells(self) -> AnnData:
        return load_counts(self.dataset, label="cell_type")

    @cached_property
    def rows(self) -> np.ndarray:
        return np.random.default_rng(0).integers(self.cells.n_obs, size=self.n_cells)

    @property
    def obs(self) -> pd.DataFrame:
        names = [f"cell{row}" for row in range(self.n_cells)]
        return self.cells.obs.iloc[self.rows].set_axis(names)

    @property
    def indptr(self) -> np.ndarray:
        return np.append(0, np.diff(self.cells.X.indptr)[self.rows].cumsum(dtype=np.int64))

    def blocks(self, values: Any = None) -> Iterator[tuple[slice, sparse.csr_matrix]]:
        values = self.cells.X if values is None else values
        return ((part, values[self.rows[part]]) for part in blocks(self.n_cells, BLOCK_CELLS))


def _fill(cells: Resampled, values: sparse.csr_matrix, data: Any, indices: Any) -> None:
    starts = cells.indptr
    for rows, block in cells.blocks(values):
        entries = slice(int(starts[rows.start]), int(starts[rows.stop]))
        data[entries], indices[entries] = block.data, block.indices


def _anndata_matrix(cells: Resampled, store: Any) -> Any:
    write_elem(store, "/", AnnData(obs=cells.obs, var=cells.cells.var))
    about = {"encoding-type": "csr_matrix", "encoding-version": "0.1.0"}
    matrix = store.create_group("X")
    matrix.attrs.update(about | {"shape": [cells.n_cells, cells.cells.n_vars]})
    return matrix


def _h5ad(cells: Resampled, path: Path, *, logs: bool = False, **options: Any) -> None:
    values = cells.cells.X
    if logs:
        values = sparse.csr_matrix(values.multiply(1e4 / values.sum(axis=1)), dtype="f4").log1p()
    with h5py.File(path, "w") as file:
        matrix = _anndata_matrix(cells, file)
        matrix["indptr"] = starts = cells.indptr
        create = partial(matrix.create_dataset, shape=starts[-1:], maxshape=(None,), **options)
        _fill(cells, values, create("data", dtype="f4"), create("indices", dtype="i4"))


def _csc(cells: Resampled, path: Path) -> None:
    AnnData(cells.cells.X[cells.rows].tocsc(), cells.obs, cells.cells.var).write_h5ad(path)


def _zarr(cells: Resampled, path: Path) -> None:
    import zarr

    matrix = _anndata_matrix(cells, zarr.open_group(path, mode="w", zarr_format=2))
    matrix.create_array("indptr", data=(starts := cells.indptr))
    packing = {"id": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1}  # as anndata has it
    create = partial(matrix.create_array, shape=(int(starts[-1]),), compressors=packing)
    _fill(cells, cells.cells.X, create("data", dtype="f4"), create("indices", dtype="i4"))
    zarr.consolidate_metadata(path)


def _falling(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """Cell Ranger 3 lists a cell's genes from last to first."""
    turned = counts[:, ::-1].sorted_indices()
    parts = turned.data.astype(np.int32), counts.shape[1] - 1 - turned.indices, turned.indptr
    return sparse.csr_matrix(parts, counts.shape)


def _cell_ranger_h5(cells: Resampled, path: Path) -> None:
    with h5py.File(path, "w") as file:
        group = file.create_group("matrix")
        group["indptr"] = starts = cells.indptr
        group["shape"] = cells.cells.n_vars, cells.n_cells
        group["barcodes"] = cells.obs.index.to_numpy("S")
        group["features/name"] = group["features/id"] = cells.cells.var_names.to_numpy("S")
        group["features/feature_type"] = np.full(cells.cells.n_vars, b"Gene Expression")
        packing = {"chunks": (min(80_000, starts[-1]),), "compression": "gzip", "shuffle": True}
        create = partial(group.create_dataset, shape=starts[-1:], **packing)
        _fill(
            cells,
            _falling(cells.cells.X),
            create("data", dtype="i4"),
            create("indices", dtype="i8"),
        )


def _cell_ranger_folder(cells: Resampled, path: Path) -> None:
    path.mkdir()
    genes = cells.cells.var_names
    features = pd.DataFrame({"id": genes, "name": genes, "type": "Gene Expression"})
    for name, table in {"features": features, "barcodes": cells.obs.index.to_series()}.items():
        table.to_csv(path / f"{name}.tsv.gz", sep="\t", header=False, index=False)
    shape = len(genes), cells.n_cells
    with igzip.open(path / "matrix.mtx.gz", "wb") as file:
        file.write(b"%%MatrixMarket matrix coordinate integer general\n")
        file.write(b"%d %d %d\n" % (*shape, cells.indptr[-1]))
        for rows, block in cells.blocks(_falling(cells.cells.X)):
            entries, text = block.tocoo(), io.BytesIO()
            places = entries.col, entries.row + rows.start
            mmwrite(text, sparse.coo_matrix((entries.data, places), shape), symmetry="general")
            file.write(text.getvalue().split(b"\n", 3)[3])  # below its header


def _loom(cells: Resampled, path: Path) -> None:
    """Its chunks are packed here, since h5py would take minutes."""
    n_genes, size = cells.cells.n_vars, LOOM_CHUNK
    with h5py.File(path, "w") as file:
        file["row_attrs/Gene"] = cells.cells.var_names.to_numpy("S")
        file["col_attrs/CellID"] = cells.obs.index.to_numpy("S")
        shape, chunks = (n_genes, cells.n_cells), (size, size)
        matrix = file.create_dataset("matrix", shape, "f4", chunks=chunks, compression=2)
        for rows in blocks(cells.n_cells, size):
            band = np.zeros((n_genes + size, size), "f4")
            band[:n_genes, : rows.stop - rows.start] = cells.cells.X[cells.rows[rows]].T.toarray()
            for gene in range(0, n_genes, size):
                packed = isal_zlib.compress(band[gene : gene + size].tobytes())
                matrix.id.write_direct_chunk((gene, rows.start), packed)


FORMS: dict[str, tuple[str, Callable[[Resampled, Path], None]]] = {
    "plain": ("plain.h5ad", _h5ad),
    "gzip": ("gzip.h5ad", partial(_h5ad, compression="gzip")),
    "logs": ("logs.h5ad", partial(_h5ad, logs=True)),
    "csc": ("csc.h5ad", _csc),
    "zarr": ("cells.zarr", _zarr),
    "10x-h5": ("10x.h5", _cell_ranger_h5),
    "10x-folder": ("10x", _cell_ranger_folder),
    "loom": ("cells.loom", _loom),
}
