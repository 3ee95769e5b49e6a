"""Values on their way to and from R."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.methods.rbridge.session import RObject, call, start

MOST_ENTRIES = 2**31 - 1


def _vector(mode: str, values: np.ndarray) -> RObject:
    """A new R vector, filled in place so that a change of type needs no second copy."""
    vector = start().baseenv["vector"](mode, len(values))
    if len(values):
        np.asarray(vector.memoryview())[:] = values
    return vector


def numbers_from_r(vector: RObject, dtype: type = np.float64) -> np.ndarray:
    """A copy of an integer or double vector, which outlives R's."""
    return np.array(vector.memoryview() if len(vector) else [], dtype=dtype)


def text_to_r(text: Collection[str]) -> RObject:
    """A character vector."""
    encoded = "".join(f"{item}\0" for item in text).encode()
    return call("text_from_bytes", start().ByteSexpVector(encoded), len(text))


def list_to_r(items: Mapping[str, RObject]) -> RObject:
    """A named list of values that are already R's."""
    base = start().baseenv
    return base["names<-"](base["list"](*items.values()), text_to_r(items.keys()))


def value_to_r(value: Any) -> RObject:
    """A value from YAML as one would type it in R: `1`, `c(1, 2)`, `list(a = "x")` or `NULL`."""
    r = start()
    if value is None:
        return r.NULL
    if isinstance(value, Mapping):
        return list_to_r({str(key): value_to_r(item) for key, item in value.items()})
    items = list(value) if isinstance(value, list | tuple) else [value]
    kinds = {_kind(item) for item in items}
    if kinds == {"logical"}:
        return r.BoolSexpVector(items)
    if kinds == {"double"}:
        return _vector("double", np.array(items, dtype=np.float64))
    if kinds == {"character"}:
        return text_to_r([str(item) for item in items])
    return r.baseenv["list"](*map(value_to_r, items))


def _kind(value: Any) -> str:
    if isinstance(value, bool):
        return "logical"
    if isinstance(value, Real):
        return "double"
    return "list" if value is None or isinstance(value, Mapping | list | tuple) else "character"


def seed_to_r(seed: int) -> int:
    """R's seeds have 31 bits."""
    return int(seed) % 2**31


def check_fits(matrix: sparse.csr_matrix) -> None:
    """Refuse a matrix that R can't hold."""
    if matrix.nnz > MOST_ENTRIES:
        raise NotApplicableError(
            f"R's sparse matrices hold at most {MOST_ENTRIES:,} non-zero values, and this one has "
            f"{matrix.nnz:,}; use fewer cells, or a Python method"
        )


def matrix_to_r(
    matrix: sparse.csr_matrix, genes: Collection[str], cells: Collection[str]
) -> RObject:
    """Cells x genes CSR as a genes x cells dgCMatrix, which has the same layout."""
    check_fits(matrix)
    if not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    return call(
        "sparse_matrix",
        _vector("double", matrix.data),
        _vector("integer", matrix.indices),
        _vector("integer", matrix.indptr),
        text_to_r(genes),
        text_to_r(cells),
    )


def matrix_from_r(matrix: RObject, dtype: type = np.float32) -> sparse.csr_matrix:
    """A genes x cells matrix, dense or sparse, as cells x genes CSR with no stored zeros."""
    values, indices, indptr, (n_genes, n_cells) = call("sparse_parts", matrix)
    parts = (
        numbers_from_r(values, dtype),
        numbers_from_r(indices, np.int32),
        numbers_from_r(indptr, np.int32),
    )
    result = sparse.csr_matrix(parts, shape=(n_cells, n_genes))
    result.eliminate_zeros()
    return result
