"""Both sides as a method will see them. Nothing here knows where the counts came from."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.methods.contract import Markers

# A method with no separate fit learns again for each block, so its blocks are large.
REFITTED_CELLS = 50_000


class Blocks(Protocol):
    """A query that is labelled a block of cells at a time."""

    @property
    def n_obs(self) -> int: ...

    def read(self, rows: slice, genes: np.ndarray) -> sparse.csr_matrix:
        """`genes` are positions among the prepared genes."""

    def obs(self, rows: slice) -> pd.DataFrame: ...


@dataclass(frozen=True)
class OneBlock:
    """A query that the method sees all at once."""

    cells: AnnData
    rows: np.ndarray  # where each of them is in the source


@dataclass(frozen=True)
class Prepared:
    reference: AnnData | None
    markers: Markers | None
    query: Blocks | OneBlock
    sample: AnnData  # up to a few thousand cells of the query
    rules: dict[str, int]  # how many genes each rule matched
    notes: list[str]
    columns: np.ndarray  # where each of the source's genes is in `sample`, or -1

    def with_its_genes(self, cells: AnnData) -> AnnData:
        """Other cells of the source, with the genes of `sample`."""
        kept = np.flatnonzero(self.columns >= 0)
        entries = np.ones(len(kept), np.float32), (kept, self.columns[kept])
        moves = sparse.csr_matrix(entries, (cells.n_vars, self.sample.n_vars))
        return AnnData(cells.X @ moves, cells.obs, self.sample.var)
