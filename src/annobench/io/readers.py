"""Any supported file as an AnnData, with nothing cleaned. Heavy readers are imported late."""

import gzip
import html
import re
import shutil
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError, setting
from annobench.genes.names import is_gene
from annobench.io.cell_table import R_SUFFIXES
from annobench.io.sources import Orientation
from annobench.io.text_matrix import read_text_matrix
from annobench.io.unreadable import reading
from annobench.io.user_tables import find_column, suffix_of
from annobench.support.limits import LIMITS, check_size
from annobench.support.notes import some

FORMATS = ".h5ad, .zarr, a Cell Ranger folder or .h5, .loom, .csv, .tsv, .txt, .rds and .RData"
LOOM_BLOCK = 1024  # cells
LOOM_GENES = ["Gene", "GeneName", "var_names", "gene_names", "Symbol", "Accession"]
LOOM_CELLS = ["CellID", "CellName", "obs_names", "cell_names", "Barcode"]


def read_any(
    path: Path,
    *,
    layer: str | None = None,
    orientation: Orientation | None = None,
    cell_names: Collection[str] = (),
    cell_columns: Collection[str] = ("cell_type",),
) -> AnnData:
    """The file as it is, as cells x genes.

    `layer` chooses a Seurat object's assay, or a genome. The other options are for CSV and TSV.
    """
    suffix = suffix_of(path)
    with reading(path), warnings.catch_warnings():
        # Repeated names are dealt with later, and old layouts are read correctly.
        warnings.filterwarnings("ignore", ".* names are not unique")
        warnings.filterwarnings("ignore", category=anndata.OldFormatWarning)
        if is_zarr(path):
            return _read_zarr(path)
        if path.is_dir() or suffix == ".mtx":
            return _read_cell_ranger_folder(path)
        if not path.stat().st_size:
            raise InputError("the file is empty")
        if suffix in (".h5ad", ".h5", ".loom"):
            with _unpacked(path) as plain:
                return _read_hdf5(plain, layer)
        if suffix in (".csv", ".tsv", ".txt", ".tab"):
            data = read_text_matrix(path, orientation, cell_names, cell_columns)
            data.uns["labels_from_table"] = True
            return data
        if suffix in R_SUFFIXES:
            from annobench.io.r_objects import read_r_counts

            return read_r_counts(path, layer)
        raise InputError(f"this kind of file is not read. Counts can be {FORMATS}.")


def read_matrix_market(path: Path, var: pd.DataFrame, obs: pd.DataFrame) -> AnnData:
    """A genes x cells .mtx file, with its row and column tables."""
    from scipy.io import mminfo, mmread

    n_genes, n_cells, n_stored = mminfo(path)[:3]
    check_size(n_cells, int(is_gene(var, []).sum()), n_stored)
    if (n_genes, n_cells) != (len(var), len(obs)):
        raise InputError(
            f"the matrix is {n_genes:,} x {n_cells:,}, but {len(var):,} genes and "
            f"{len(obs):,} cells are named"
        )
    return AnnData(sparse.csr_matrix(mmread(path).T, dtype=np.float32), obs, var)


def _read_cell_ranger_folder(path: Path) -> AnnData:
    """Cell Ranger 2 or later. GEO puts the same prefix before each of the three files."""
    found = [path] if path.is_file() else sorted(path.rglob("[!.]*.mtx*"))
    found = [matrix for matrix in found if matrix.parent == path] or found
    if len(found) != 1:
        held = some(matrix.relative_to(path) for matrix in found) or "none"
        raise InputError(
            f"a Cell Ranger folder has one matrix.mtx; this has {held}. Give the path of one."
        )
    matrix = found[0]
    prefix = matrix.name.partition(".mtx")[0].removesuffix("matrix")

    def beside(*stems: str) -> pd.DataFrame:
        for name in (f"{prefix}{stem}.tsv{end}" for stem in stems for end in (".gz", "")):
            if (table := matrix.with_name(name)).exists():
                return pd.read_csv(table, sep="\t", header=None, dtype=str, keep_default_na=False)
        raise InputError(f"{prefix}{stems[0]}.tsv is missing beside {matrix.name}")

    features = beside("features", "genes").iloc[:, :3]
    features.columns = ["gene_ids", "name", "feature_types"][: features.shape[1]]
    var = features.set_index("name" if "name" in features else "gene_ids").rename_axis(None)
    obs = pd.DataFrame(index=beside("barcodes")[0].to_numpy())
    return read_matrix_market(matrix, var, obs)


def is_zarr(path: Path) -> bool:
    return any((path / name).is_file() for name in (".zgroup", "zarr.json"))


def _read_zarr(path: Path) -> AnnData:
    import zarr

    store = zarr.open_group(path, mode="r")
    if "obs" not in store or "var" not in store:
        raise InputError("it is a zarr store, but not one of AnnData")
    check_stored_size(store)
    return anndata.read_zarr(path)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """HDF5 jumps about in its file, which gzip does not allow."""
    if path.suffix.lower() != ".gz":
        yield path
        return
    with gzip.open(path) as packed, NamedTemporaryFile(suffix=suffix_of(path)) as plain:
        shutil.copyfileobj(packed, plain)
        plain.flush()
        yield Path(plain.name)


def _read_hdf5(path: Path, layer: str | None) -> AnnData:
    with h5py.File(path) as file:
        if "row_attrs" in file:
            return _read_loom(file)
        if "obs" in file and "var" in file:
            check_stored_size(file)
            return anndata.read_h5ad(path)
        genomes = [
            name for name, one in file.items() if isinstance(one, h5py.Group) and "barcodes" in one
        ]
    if not genomes:
        raise InputError("it is HDF5, but not from AnnData, Cell Ranger or loom")
    from scanpy import read_10x_h5

    if len(genomes) == 1:
        return read_10x_h5(path, gex_only=False)
    if layer not in genomes:
        raise InputError(f"it has the genomes {some(genomes)}. Name one with {setting('layer')}.")
    data = read_10x_h5(path, genome=layer)
    data.layers[layer] = data.X
    return data


def check_stored_size(store: Any) -> None:
    """Before the matrix takes memory."""
    check_size(_length(store["obs"]), 0)
    if _length(store["var"]) > LIMITS["genes"]:
        check_size(0, int(is_gene(anndata.io.read_elem(store["var"]), []).sum()))


def _length(table: Any) -> int:
    """The rows of a stored `obs` or `var`, without reading it."""
    if not hasattr(table, "shape"):
        table = table[table.attrs["_index"]]
    if not hasattr(table, "shape"):
        table = table["codes" if "codes" in table else "values"]
    return table.shape[0]


def _loom_text(column: h5py.Dataset) -> list[str]:
    """Loom 2 has only ASCII, and writes `β` as `&#946;`."""
    return [
        re.sub(r"&#x?[\da-fA-F]+;", lambda code: html.unescape(code[0]), text)
        for text in column.asstr("utf-8")[:]
    ]


def _read_loom(file: h5py.File) -> AnnData:
    n_genes, n_cells = file["matrix"].shape
    check_size(n_cells, n_genes)

    def by_cell(matrix: h5py.Dataset) -> sparse.csr_matrix:
        blocks = (matrix[:, at : at + LOOM_BLOCK].T for at in range(0, n_cells, LOOM_BLOCK))
        return sparse.vstack([sparse.csr_matrix(block, dtype=np.float32) for block in blocks])

    def table(group: h5py.Group, names: list[str], length: int) -> pd.DataFrame:
        columns = {
            name: _loom_text(column) if h5py.check_string_dtype(column.dtype) else column[:]
            for name, column in group.items()
            if column.ndim == 1
        }
        frame = pd.DataFrame(columns, index=range(length))
        if index := find_column(frame, *names):
            frame = frame.set_index(index).rename_axis(None)
        return frame.set_axis(frame.index.astype(str))

    return AnnData(
        by_cell(file["matrix"]),
        obs=table(file["col_attrs"], LOOM_CELLS, n_cells),
        var=table(file["row_attrs"], LOOM_GENES, n_genes),
        layers={name: by_cell(layer) for name, layer in file.get("layers", {}).items()},
    )
