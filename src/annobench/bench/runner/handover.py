"""A task's inputs, written once into shared memory, from which each run maps a copy of its own."""

import mmap
import os
import pickle
import tempfile
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData
from isal.isal_zlib import crc32
from scipy import sparse

from annobench.annotation.prepared import Blocks, OneBlock, Prepared
from annobench.genes.panel import Panel
from annobench.support.naming import digest


@dataclass(frozen=True)
class _HeldBlocks:
    counts: sparse.csr_matrix
    cells: pd.DataFrame

    @classmethod
    def of(cls, query: Blocks, n_genes: int) -> Self:
        every = slice(0, query.n_obs)
        return cls(query.read(every, np.arange(n_genes)), query.obs(every))

    @property
    def n_obs(self) -> int:
        return len(self.cells)

    def read(self, rows: slice, genes: np.ndarray) -> sparse.csr_matrix:
        block = self.counts[rows]
        is_whole = np.array_equal(genes, np.arange(block.shape[1]))
        return block if is_whole else block[:, genes].sorted_indices()

    def obs(self, rows: slice) -> pd.DataFrame:
        return self.cells.iloc[rows]


@dataclass(frozen=True)
class Handover:
    """Where the inputs are, and a digest of all that they hold."""

    descriptor: int
    places: list[tuple[int, int]]  # of the pickle, and then of each array that it refers to
    content: str

    def read(self) -> tuple[Prepared, pd.DataFrame]:
        """With the right answers. Changes to the arrays stay within this process."""
        memory = mmap.mmap(self.descriptor, self.places[-1][1], access=mmap.ACCESS_COPY)
        # Every page is mapped now, so that a method is charged neither that time nor that memory.
        np.frombuffer(memory, np.uint8)[:: mmap.PAGESIZE].sum()
        pickled, *arrays = (memoryview(memory)[start:stop] for start, stop in self.places)
        return pickle.loads(pickled, buffers=arrays)


def shared_memory() -> int:
    """The descriptor of a file that has no name, and so ends with the last process that has it."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create("annobench")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def hand_over(prepared: Prepared, answers: pd.DataFrame, descriptor: int) -> Handover:
    """In place of what the file held before."""
    if isinstance(query := prepared.query, OneBlock):
        prepared, parts = replace(prepared, sample=query.cells), [query.rows]
    else:
        held = _HeldBlocks.of(query, prepared.sample.n_vars)
        prepared, parts = replace(prepared, query=held), [held.counts, held.cells]
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps((prepared, answers), protocol=5, buffer_callback=arrays.append)
    places = [(0, 0)]
    with open(descriptor, "wb", closefd=False) as file:
        for part in (memoryview(pickled), *(array.raw() for array in arrays)):
            start = file.seek(-(-places[-1][1] // 64) * 64)  # aligned, for vector instructions
            places.append((start, start + file.write(part)))
    markers = prepared.markers and Panel.of(prepared.markers).as_json()
    seen = [prepared.reference, prepared.sample, *parts, answers, repr(markers)]
    return Handover(descriptor, places[1:], digest([*map(_content, seen)]))


def _content(value: Any) -> Any:
    """A pickle won't do: it also tells which equal objects are one and the same."""
    match value:
        case AnnData():
            parts = [value.X, value.obs, value.var, *value.obsm.values()]
            return [*map(_content, parts), [*value.obsm], dict(value.uns)]
        case pd.DataFrame():
            rows = pd.util.hash_pandas_object(value, categorize=False).to_numpy()
            kinds = [[*one.cat.categories] for _, one in value.select_dtypes("category").items()]
            return [[*value], kinds, _content(rows)]
        case sparse.csr_matrix():
            return [value.shape, *map(_content, (value.data, value.indices, value.indptr))]
        case np.ndarray():
            return [value.shape, str(value.dtype), crc32(np.ascontiguousarray(value).ravel().data)]
    return value
