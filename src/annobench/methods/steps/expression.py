"""Log-normalisation, pseudo-bulk profiles, and access to a matrix block by block."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.kernels import kernel

SIZE_FACTOR = 10_000
REMEMBERED_COUNTS = 512


def is_aligned(cells: AnnData) -> bool:
    """Whether the values are already normalised, and so must not be normalised again."""
    return cells.uns.get("values") == "aligned"


def type_codes(reference: AnnData) -> tuple[np.ndarray, pd.Index]:
    """Each cell's position among the sorted types, and those types."""
    labels = reference.obs["cell_type"].cat
    return labels.codes.to_numpy(np.int64), labels.categories


@kernel("f8[::1](f4[::1], i8[::1])", fastmath={"reassoc"})
def _row_sums(data: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(indptr) - 1)
    for row in range(len(sums)):
        total = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += data[entry]
        sums[row] = total
    return sums


def cell_totals(counts: sparse.csr_matrix) -> np.ndarray:
    """Each cell's total count, summed in double precision."""
    return _row_sums(counts.data, counts.indptr.astype(np.int64))


@kernel("void(f4[::1], u4[::1], i8[::1], i8[::1], i4[::1], b1, f8[:, ::1])")
def _add_log_normalised(
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
    out_row: np.ndarray,
    out_column: np.ndarray,
    normalise: bool,
    out: np.ndarray,
) -> None:
    wanted = np.empty(len(out_column) + 1, dtype=np.uint32)
    # Nearly all counts are small whole numbers, so each cell needs few logarithms.
    logs = np.empty(REMEMBERED_COUNTS)
    for row in range(len(indptr) - 1):
        values = data[indptr[row] : indptr[row + 1]]
        genes = indices[indptr[row] : indptr[row + 1]]
        # Without a branch, which the processor would guess wrong for gene after gene.
        n_wanted = np.uint64(0)
        for entry in range(len(genes)):
            wanted[n_wanted] = entry
            n_wanted += np.uint64(out_column[genes[entry]] >= 0)
        total = _row_sums(data, indptr[row : row + 2])[0]
        logs[:] = 0
        target = out[out_row[row]]
        for entry in wanted[:n_wanted]:
            column = np.uint32(out_column[genes[entry]])
            value = values[entry]
            if not normalise:
                target[column] += value
            elif 0 < value < REMEMBERED_COUNTS and value == np.uint32(value):
                count = np.uint32(value)
                if logs[count] == 0:
                    logs[count] = np.log1p(value / total * SIZE_FACTOR)
                target[column] += logs[count]
            else:
                target[column] += np.log1p(value / total * SIZE_FACTOR)


def _sum_rows(cells: AnnData, genes: np.ndarray, rows: slice, out_row: np.ndarray) -> np.ndarray:
    matrix = cells.X
    start, stop, _ = rows.indices(cells.n_obs)
    out_column = np.full(cells.n_vars, -1, dtype=np.int32)
    out_column[genes] = np.arange(len(genes))
    out = np.zeros((out_row.max(initial=-1) + 1, len(genes)))
    indptr = matrix.indptr[start : stop + 1].astype(np.int64)
    normalise = not is_aligned(cells)
    indices = matrix.indices.view(np.uint32)
    _add_log_normalised(matrix.data, indices, indptr, out_row, out_column, normalise, out)
    return out


def log_normalised(cells: AnnData, genes: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
    """ln(1 + 10,000 count / total) as a dense block; the total is over all of a cell's genes.

    `genes` are distinct column positions, in the order wanted.
    """
    return _sum_rows(cells, genes, rows, np.arange(len(range(cells.n_obs)[rows])))


def pseudo_bulk(reference: AnnData, genes: np.ndarray) -> np.ndarray:
    """Types x genes: the mean log-normalised value of each type, in sorted order."""
    codes, _ = type_codes(reference)
    return _sum_rows(reference, genes, slice(None), codes) / np.bincount(codes)[:, None]
