"""A large file's counts, a block of cells at a time, whether it is in memory or on disk."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError
from annobench.io.counts import about, check_values, matrices_of, plan_reading, tidy
from annobench.io.sampling import RUN_CELLS, sample_rows
from annobench.support.threads import blocks

BLOCK_CELLS = 2048


class CountBlocks:
    """What the matrix is, and which genes it has, is settled on `sample`."""

    def __init__(self, data: AnnData, layer: str | None) -> None:
        matrices = {name: _by_rows(one) for name, one in matrices_of(data).items()}
        # A scaled matrix is dense, and would hide which droplets are empty.
        first = layer if layer in matrices else min(matrices, key=lambda n: _is_dense(matrices[n]))
        self.rows = sample_rows(_detected(matrices[str(first)]))
        rows = self.rows if len(self.rows) else np.arange(1)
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
            obs = {"row": rows}
            stored = AnnData(parts.get("X"), obs, data.var.copy(), uns, layers=layers, raw=raw)
        notes: list[str] = []
        self._reading = reading = plan_reading(stored, layer, notes)
        self._matrix, self.n_obs = matrices[reading.layer], data.n_obs
        uns = about(reading) | {"notes": notes + reading.notes_on_values()}
        self.sample = AnnData(reading.counts(parts[reading.layer]), var=reading.var, uns=uns)
        self._gene_of_column = np.full(len(reading.kept), -1)
        self._gene_of_column[reading.kept] = reading.var.index.get_indexer(reading.genes.index)

    def counted_genes(self) -> np.ndarray:
        """For each gene of `sample`, whether any cell has a count of it."""
        is_counted = np.zeros(self.sample.n_vars, dtype=bool)
        for counts in self:
            is_counted[counts.indices] = True
        return is_counted

    def __iter__(self) -> Iterator[sparse.csr_matrix]:
        return (
            self._reading.counts(self._matrix[rows]) for rows in blocks(self.n_obs, BLOCK_CELLS)
        )

    def take(self, rows: np.ndarray) -> sparse.csr_matrix:
        """`rows` are in order."""
        return self._reading.counts(_take(self._matrix, rows))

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
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 50 * RUN_CELLS) + 1)
    runs = [run[at] for run in runs for at in blocks(len(run), RUN_CELLS)]
    parts = (sparse.csr_matrix(matrix[run[0] : run[-1] + 1][run - run[0]]) for run in runs)
    return sparse.vstack(list(parts), format="csr")
