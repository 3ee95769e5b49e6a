"""The counts of any file or AnnData, a block of cells at a time."""

import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError
from annobench.io.counts import Reading, about, check_values, matrices_of, plan_reading, tidy
from annobench.io.on_disk import opened
from annobench.io.readers import read_any
from annobench.io.sampling import content_keys, gene_weights, sample_rows
from annobench.io.sources import Orientation
from annobench.io.unreadable import reading
from annobench.io.user_tables import get_column
from annobench.io.values import Values
from annobench.support.limits import check_size
from annobench.support.threads import blocks

BLOCK_CELLS = 2048
RUN_CELLS = 20
PROBED_CELLS = 1000

Columns = Collection[str] | Mapping[str, str]  # a mapping gives each new name its column


@contextmanager
def open_counts(
    source: AnnData | Path,
    *,
    layer: str | None = None,
    orientation: Orientation | None = None,
    columns: Columns = (),
) -> Iterator["CountBlocks"]:
    """The counts, with the chosen `columns` of `obs`. A file stays open within the block."""
    if isinstance(source, AnnData):
        yield CountBlocks(source, layer, columns)
        return
    with ExitStack() as stack:
        with reading(source):
            data = stack.enter_context(opened(source, with_obs=bool(columns)))
            if data is None:
                named = ["cell_type", *renames(columns).values()]
                data = read_any(source, layer=layer, orientation=orientation, cell_columns=named)
            cells = CountBlocks(data, layer, columns)
        yield cells


def renames(columns: Columns) -> Mapping[str, str]:
    return columns if isinstance(columns, Mapping) else {name: name for name in columns}


def chosen_columns(obs: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    chosen = {new: get_column(obs, old, "obs").array for new, old in renames(columns).items()}
    return pd.DataFrame(chosen, obs.index.astype(str).rename(None))


class CountBlocks:
    """`sample` has the cells at `rows`, chosen and ordered by their content, with their `obs`."""

    def __init__(
        self, data: AnnData, layer: str | None, columns: Columns = (), *, is_clean: bool = False
    ) -> None:
        check_size(data.n_obs, 0)
        self._data, self.n_obs = data, data.n_obs
        self.obs = chosen_columns(data.obs, columns)
        self.obs_names = self.obs.index
        matrices = {name: _by_rows(one) for name, one in matrices_of(data).items()}
        notes: list[str] = []
        if is_clean:
            plan = Reading("X", Values("counts"), np.ones(data.n_vars, bool), data.var)
            self._about = dict(data.uns)
        else:
            plan = plan_reading(_probe(data, matrices, layer), layer, notes)
            self._about = about(plan) | {"notes": notes + plan.notes_on_values()}
            if isinstance(credit := data.uns.get("source"), str):
                self._about["source"] = credit
        self._reading, self._matrix, self._is_clean = plan, matrices[plan.layer], is_clean
        weights = gene_weights(plan.var)
        surveyed = [(content_keys(one, weights), np.diff(one.indptr)) for one in self]
        self.keys, self.detected = map(np.concatenate, zip(*surveyed, strict=True))
        self.rows = sample_rows(self.keys, self.detected)
        self.sample = self.cells_at(self.rows)
        self._gene_of_column = np.full(len(plan.kept), -1)
        self._gene_of_column[plan.kept] = plan.var.index.get_indexer(plan.genes.index)

    @classmethod
    def of_counts(cls, cells: AnnData) -> Self:
        """For counts that are clean already, as a study's are. All of `obs` and `uns` stays."""
        return cls(cells, "X", list(cells.obs), is_clean=True)

    def cells_at(self, rows: np.ndarray) -> AnnData:
        """With their `obs`, and numbers for names."""
        obs = self.obs.iloc[rows].reset_index(drop=True).rename(index=str)
        return AnnData(self.take(rows), obs, self._reading.var.copy(), self._uns())

    def whole(self) -> AnnData:
        """All cells under their names. The counts may be shared with the source."""
        if self._is_clean:
            counts = self._matrix
        elif sparse.issparse(self._matrix):
            counts = self._reading.counts(self._matrix)
        else:
            counts = tidy(sparse.vstack(list(self), format="csr"))
        whole = AnnData(counts, var=self._reading.var.copy(), uns=self._uns())
        whole.obs = self.obs.copy()
        whole.obsm = {
            name: np.asarray(one)
            for name, one in self._data.obsm.items()
            if not (sparse.issparse(one) or isinstance(one, pd.DataFrame))
        }
        return whole

    def _uns(self) -> dict[str, Any]:
        return self._about | {"notes": list(self._about.get("notes", []))}

    def embedding(self, name: str, rows: np.ndarray) -> np.ndarray | None:
        """These rows of an entry of `obsm`, if there is one."""
        return np.asarray(self._data.obsm[name])[rows] if name in self._data.obsm else None

    def counted_genes(self) -> np.ndarray:
        """For each gene of `sample`, whether any cell has a count of it."""
        is_counted = np.zeros(self.sample.n_vars, dtype=bool)
        for counts in self:
            is_counted[counts.indices] = True
        return is_counted

    def __iter__(self) -> Iterator[sparse.csr_matrix]:
        return (self._counts(self._matrix[rows]) for rows in blocks(self.n_obs, BLOCK_CELLS))

    def _counts(self, block: Any) -> sparse.csr_matrix:
        return block if self._is_clean else self._reading.counts(block)

    def take(self, rows: np.ndarray) -> sparse.csr_matrix:
        """The counts of these rows, in the order given."""
        ordered, places = np.unique(rows, return_inverse=True)
        return self._counts(_take(self._matrix, ordered))[places]

    def read(self, rows: slice, places: np.ndarray) -> sparse.csr_matrix:
        """`places` gives each gene of `sample` its column in the result, or -1."""
        from annobench.io.columns import moved_columns  # a small query needs no Numba

        block = self._matrix[rows]
        size = places.max() + 1
        if self._reading.values.are_counts:  # then the other genes need not be touched
            places = np.append(places, -1)[self._gene_of_column]
        else:
            block = self._reading.counts(block)
        counts = moved_columns(sparse.csr_matrix(block), places, size)
        if not self._is_clean:
            check_values(counts, self._reading.layer)
        return tidy(counts)


class _StoredRows:
    """A CSR matrix on disk. anndata's own reads where every row starts again for each slice."""

    def __init__(self, group: Any) -> None:
        self.shape, self.indptr = tuple(group.attrs["shape"]), group["indptr"][:]
        self._arrays = group["data"], group["indices"]

    def __getitem__(self, rows: slice) -> sparse.csr_matrix:
        starts = self.indptr[rows.start : rows.stop + 1]
        data, indices = (array[starts[0] : starts[-1]] for array in self._arrays)
        shape = len(starts) - 1, self.shape[1]
        if len(indices) and not 0 <= indices.min() <= indices.max() < shape[1]:
            raise InputError("the matrix is damaged: it names genes that the file does not have")
        return sparse.csr_matrix((data, indices, (starts - starts[0]).astype(np.int32)), shape)


def _by_rows(matrix: Any) -> Any:
    if sparse.issparse(matrix):
        return matrix.tocsr()
    if kind := getattr(matrix, "format", None):
        return _StoredRows(matrix.group) if kind == "csr" else matrix.to_memory().tocsr()
    return matrix


def _is_dense(matrix: Any) -> bool:
    return not hasattr(matrix, "indptr")


def _detected(matrix: Any) -> np.ndarray:
    if not _is_dense(matrix):
        return np.diff(matrix.indptr)
    parts = (matrix[rows] for rows in blocks(matrix.shape[0], BLOCK_CELLS // 8))
    return np.concatenate([np.count_nonzero(part, axis=1) for part in parts])


def _take(matrix: Any, rows: np.ndarray) -> sparse.csr_matrix:
    if sparse.issparse(matrix) or isinstance(matrix, np.ndarray):
        return sparse.csr_matrix(matrix[rows])
    if not len(rows):
        return sparse.csr_matrix((0, matrix.shape[1]), dtype=np.float32)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > RUN_CELLS) + 1)
    runs = [run[at] for run in runs for at in blocks(len(run), RUN_CELLS)]
    parts = (sparse.csr_matrix(matrix[run[0] : run[-1] + 1][run - run[0]]) for run in runs)
    return sparse.vstack(list(parts), format="csr")


def _probe(data: AnnData, matrices: dict[str, Any], layer: str | None) -> AnnData:
    """Some cells of every matrix, from which to tell what each holds."""
    if 0 in data.shape or not matrices:
        return data
    # A scaled matrix is dense, and would hide which droplets are empty.
    first = layer if layer in matrices else min(matrices, key=lambda n: _is_dense(matrices[n]))
    detected = _detected(matrices[str(first)])
    rows = np.flatnonzero(detected >= 0.1 * np.quantile(detected, 0.999))
    rows = rows[:: max(1, len(rows) // PROBED_CELLS)]
    parts = {
        name: _take(one, rows)
        for name, one in matrices.items()
        if layer not in matrices or name == layer
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* names are not unique")
        raw = {"X": parts["raw"], "var": data.raw.var} if "raw" in parts and data.raw else None
        layers = {name: parts[name] for name in data.layers if name in parts}
        uns = {key: data.uns[key] for key in ["log1p"] if key in data.uns}
        return AnnData(parts.get("X"), {"row": rows}, data.var.copy(), uns, layers=layers, raw=raw)
