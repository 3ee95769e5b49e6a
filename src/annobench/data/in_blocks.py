"""A large query's counts, a block of cells at a time, whether it is in memory or on disk."""

import warnings
from typing import Any

import numpy as np
from anndata import AnnData
from scipy import sparse

from annobench.data.counts import about, check_values, matrices_of, plan_reading, tidy
from annobench.data.samples import RUN_CELLS, sample_rows
from annobench.threads import blocks

BLOCK_CELLS = 4096


class QueryBlocks:
    """What the matrix is, and which genes it has, is settled on `sample`."""

    def __init__(self, data: AnnData, layer: str | None) -> None:
        matrices = {
            name: one.tocsr() if sparse.issparse(one) else one
            for name, one in matrices_of(data).items()
        }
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
        for rows in blocks(self.n_obs, BLOCK_CELLS):
            is_counted[self._reading.counts(self._matrix[rows]).indices] = True
        return is_counted

    def read(self, rows: slice, places: np.ndarray) -> sparse.csr_matrix:
        """`places` gives each gene of `sample` its column in the result, or -1."""
        block = self._matrix[rows]
        size = places.max() + 1
        if self._reading.values.are_counts:  # then the other genes need not be touched
            places = np.append(places, -1)[self._gene_of_column]
        else:
            block = self._reading.counts(block)
        columns = np.flatnonzero(places >= 0)
        counts = sparse.csr_matrix(block[:, columns], dtype=np.float32)
        check_values(counts, self._reading.layer)
        parts = counts.data, places[columns].astype(np.int32)[counts.indices], counts.indptr
        return tidy(sparse.csr_matrix(parts, shape=(counts.shape[0], size)))


def _is_dense(matrix: Any) -> bool:
    return not hasattr(matrix, "format")


def _detected(matrix: Any) -> np.ndarray:
    if sparse.issparse(matrix):
        return np.diff(matrix.indptr)
    if getattr(matrix, "format", "") == "csr":
        return np.diff(matrix.group["indptr"][:])
    parts = (matrix[rows] for rows in blocks(matrix.shape[0], BLOCK_CELLS // 8))
    return np.concatenate([np.asarray((part != 0).sum(axis=1)).ravel() for part in parts])


def _take(matrix: Any, rows: np.ndarray) -> sparse.csr_matrix:
    if sparse.issparse(matrix) or isinstance(matrix, np.ndarray):
        return sparse.csr_matrix(matrix[rows])
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 50 * RUN_CELLS) + 1)
    runs = [run[at] for run in runs for at in blocks(len(run), RUN_CELLS)]
    parts = (sparse.csr_matrix(matrix[run[0] : run[-1] + 1][run - run[0]]) for run in runs)
    return sparse.vstack(list(parts), format="csr")
