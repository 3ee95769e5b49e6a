"""Which types of one reference the cells of another resemble."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

TOTAL = 10_000
MARKERS_PER_TYPE = 50
TOP_MARKERS = 10
# Between studies, one type's markers differ less than this: the best of them, and their median.
MOST_FOLD_OF_BEST, MOST_USUAL_FOLD = 20, 5
LEAST_SAME_TYPES = 2  # from which the two platforms' bias for each gene is estimated
CLEAR_SHARE = 0.5  # of a coarse type's cells get a finer name; the less clear ones are left out


class Resemblance:
    """Our cells beside their types' means. `same` pairs the labels that are known to agree."""

    def __init__(self, ours: AnnData, theirs: AnnData, same: Mapping[str, str]) -> None:
        genes = ours.var_names.intersection(theirs.var_names)
        self._labels = ours.obs["cell_type"].array
        self._cells = _shares(ours, genes)
        self._our_means = _means(self._cells, self._labels)
        self._their_means = _means(_shares(theirs, genes), theirs.obs["cell_type"].array)
        if len(same) >= LEAST_SAME_TYPES:
            sides = self._our_means.loc[list(same)], self._their_means.loc[list(same.values())]
            self._their_means *= (sides[0].mean() + 1) / (sides[1].mean() + 1)

    @cached_property
    def _nearest(self) -> np.ndarray:
        types = self._their_means.index
        return np.asarray(types)[self._likeness(np.arange(len(self._labels)), types).argmax(axis=1)]

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Our types by theirs: the share of the cells that is nearest to each."""
        table = pd.crosstab(np.asarray(self._labels), self._nearest, normalize="index")
        return table.reindex(columns=self._their_means.index, fill_value=0)

    def holds(self, ours: str, theirs: str) -> bool:
        """Whether the cells of our type that are nearest to theirs do have its markers.

        Two types that no other reference has are often nearest to each other, and yet differ.
        """
        rows = np.flatnonzero((self._labels == ours) & (self._nearest == theirs))
        if not len(rows):
            return False
        levels = np.log1p(self._their_means)
        others = levels.drop(theirs) if len(levels) > 1 else np.log1p(self._our_means)
        markers = (levels.loc[theirs] - others.median()).nlargest(TOP_MARKERS).index
        found = np.ravel(self._cells[rows][:, markers].mean(axis=0))
        folds = self._their_means.loc[theirs, markers].to_numpy() / (found + 1)
        return bool(folds[0] < MOST_FOLD_OF_BEST and np.median(folds) < MOST_USUAL_FOLD)

    def clear_choices(self, rows: np.ndarray, types: Sequence[str]) -> np.ndarray:
        """For each of these cells the nearest of those types, or None where that is close."""
        likeness = self._likeness(rows, pd.Index(types))
        nearest, ranked = likeness.argmax(axis=1), np.sort(likeness, axis=1)
        margins = pd.Series(ranked[:, -1] - ranked[:, :-1].max(axis=1, initial=-1))
        is_clear = margins.groupby(nearest).rank(pct=True, method="max") > 1 - CLEAR_SHARE
        return np.where(is_clear, np.array(types, dtype=object)[nearest], np.array(None))

    def _likeness(self, rows: np.ndarray, types: pd.Index) -> np.ndarray:
        """Correlations over the markers of all their types."""
        levels = np.log1p(self._their_means.to_numpy())
        ranks = np.argsort(levels.mean(axis=0) - levels, axis=1, kind="stable")
        markers = np.unique(ranks[:, :MARKERS_PER_TYPE])
        patterns = levels[self._their_means.index.get_indexer(types)][:, markers]
        cells = self._cells[rows][:, markers].log1p().toarray()
        return standardised(cells) @ standardised(patterns).T


def standardised(rows: np.ndarray) -> np.ndarray:
    """So that the product of two rows is their correlation."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)


def _shares(cells: AnnData, genes: pd.Index) -> sparse.csr_matrix:
    counts = cells.X[:, cells.var_names.get_indexer(genes)]
    totals = np.maximum(np.ravel(counts.sum(axis=1)), 1e-9)
    return sparse.csr_matrix(sparse.diags(TOTAL / totals) @ counts, dtype=np.float32)


def _means(shares: sparse.csr_matrix, labels: pd.Categorical) -> pd.DataFrame:
    labels = labels.remove_unused_categories()
    members = sparse.csr_matrix(labels.codes == np.arange(len(labels.categories))[:, None])
    sums = (members.astype(np.float32) @ shares).toarray()
    return pd.DataFrame(sums / members.getnnz(axis=1)[:, None], labels.categories)
