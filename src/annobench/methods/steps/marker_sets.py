"""Marker lists as a sparse matrix over a query's genes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from annobench.methods.contract import Markers
from annobench.support.threads import map_threads


def without_repeats(markers: Markers) -> Markers:
    return {name: list(dict.fromkeys(genes)) for name, genes in markers.items()}


@dataclass(frozen=True)
class MarkerSets:
    """The markers that a matrix holds."""

    columns: np.ndarray  # their positions among its genes
    membership: sparse.csr_matrix  # those genes x types: how often the type lists the gene

    @classmethod
    def find(cls, markers: Markers, genes: pd.Index) -> Self:
        listed = genes.get_indexer([gene for names in markers.values() for gene in names])
        types = np.repeat(np.arange(len(markers)), [len(names) for names in markers.values()])
        columns, rows = np.unique(listed[listed >= 0], return_inverse=True)
        entries = np.ones(len(rows), np.float32), (rows, types[listed >= 0])
        return cls(columns, sparse.csr_matrix(entries, shape=(len(columns), len(markers))))

    @property
    def sizes(self) -> np.ndarray:
        return np.asarray(self.membership.sum(axis=0)).ravel()

    def sums(self, parts: list[sparse.spmatrix]) -> np.ndarray:
        """Cells x types, from blocks of cells x markers."""
        return np.vstack(map_threads(lambda part: (part @ self.membership).toarray(), parts))

    def expressed_share(self, parts: list[sparse.spmatrix]) -> np.ndarray:
        """The share of each type's markers that a cell expresses; 0 for a type without any."""
        return self.sums([part > 0 for part in parts]) / np.maximum(self.sizes, 1)
