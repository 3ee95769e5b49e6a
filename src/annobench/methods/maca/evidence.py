"""`maca`'s scores. What they need to know of the genes is learnt once, from a sample of cells."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.genes.panel import Panel
from annobench.methods.maca import scores
from annobench.methods.steps.marker_sets import MarkerSets

LEAST_MARKERS = 5  # in the data, or else half of the list
SHARED_GENE_POWER = 0.25  # a gene that n types list weighs 1 / n to this power


@dataclass(frozen=True)
class Evidence:
    """A row for each cell."""

    types: pd.Index  # those with enough markers in the data
    scores: np.ndarray  # on which cells are clustered
    decision: np.ndarray  # on which they are labelled; a column for each type


def no_usable_type(enough: str, genes: pd.Index) -> NotApplicableError:
    return NotApplicableError(
        f"no cell type has {enough} among the query's genes "
        f"({', '.join(genes[:3])}, ...); check the species and the kind of gene name"
    )


def entries_of(panel: Panel) -> pd.DataFrame:
    """A row for each `gene` that a `type` shows or `lacks`, all with the same `evidence`."""
    rows = [
        (name, gene, lacks, 1.0)
        for lacks, lists in ((False, panel), (True, panel.lacking))
        for name, genes in lists.items()
        for gene in dict.fromkeys(genes)
    ]
    return pd.DataFrame(rows, columns=["type", "gene", "lacks", "evidence"])


def weighted(entries: pd.DataFrame, genes: pd.Index, evidence_power: float = 0) -> pd.DataFrame:
    """The entries among `genes`, with a `weight`, and whether their type `is_usable`.

    The weights of a list have length 1, times the evidence for its best gene to that power.
    """
    listed = entries.loc[~entries["lacks"], "type"].value_counts()
    entries = entries.assign(listed=entries["type"].map(listed))[entries["gene"].isin(genes)]
    found = (~entries["lacks"]).groupby(entries["type"]).transform("sum")
    is_usable = found >= (entries["listed"] / 2).clip(1, LEAST_MARKERS)
    if not is_usable.any():
        raise no_usable_type(f"{LEAST_MARKERS} of its markers, or half of them,", genes)
    by_list, by_gene = ([entries[key], entries["lacks"]] for key in ("type", "gene"))
    best = entries["evidence"].groupby(by_list).transform("max")
    weight = is_usable * entries["evidence"] / best
    weight /= weight.groupby(by_gene).transform("sum").clip(lower=1) ** SHARED_GENE_POWER
    weight *= best**evidence_power / np.sqrt((weight**2).groupby(by_list).transform("sum"))
    return entries.assign(weight=weight.fillna(0), is_usable=is_usable)


class Scorer:
    """Scores cells for the types of `weighted` entries. A cell's scores depend on no other cell.

    A key of `stand_ins` gets no column: its score counts for the type that it maps to, if higher.
    """

    def __init__(
        self,
        entries: pd.DataFrame,
        sample: AnnData,
        score: str,
        stand_ins: Mapping[str, str] | None = None,
    ) -> None:
        stand_ins = stand_ins or {}
        # The genes that a type lacks are scored as one more list.
        own_list, lists = pd.MultiIndex.from_frame(entries[["type", "lacks"]]).factorize()
        by_list = entries["gene"].groupby(own_list).agg(list)
        self._sets = MarkerSets.find(by_list.rename(str).to_dict(), sample.var_names)
        self._score = score
        names, lacks = lists.get_level_values(0), lists.get_level_values(1).to_numpy(bool)
        is_usable = entries["is_usable"].groupby(own_list).any().to_numpy()
        stands_in = names.isin(list(stand_ins))
        self._shown = np.flatnonzero(is_usable & ~lacks & ~stands_in)
        self._lacked = np.flatnonzero(is_usable & lacks & ~stands_in)
        self.types = pd.Index(names[self._shown], dtype=object).rename(None)
        self._lackers = self.types.get_indexer(names[self._lacked])
        self._stand_ins = {
            own: self.types.get_loc(stand_ins[names[own]])
            for own in np.flatnonzero(stands_in & ~lacks)
        }
        self.listed = entries["listed"].groupby(own_list).max().to_numpy()[self._shown]
        places = sample.var_names[self._sets.columns].get_indexer(entries["gene"])
        weights = entries["weight"].to_numpy(np.float32), (places, own_list)
        self._weights = sparse.csr_matrix(weights, shape=self._sets.membership.shape)
        parts = scores.marker_blocks(sample, self._sets)
        self._rarity = scores.rarities(parts).astype(np.float32)
        tf_idf = [scores.to_tf_idf(part, self._rarity).tocsc() for part in parts]
        self._background = scores.backgrounds(tf_idf).astype(np.float32)

    def __call__(self, cells: AnnData) -> Evidence:
        if self._score == "pliner":
            parts = map(self._pliner, scores.marker_blocks(cells, self._sets))
            values, strengths = map(np.vstack, zip(*parts, strict=True))
        else:
            found = scores.SCORES[self._score](cells, self._sets)
            values, strengths = found.values, found.weighted
        decision = strengths[:, self._shown]
        for own, column in self._stand_ins.items():
            np.maximum(decision[:, column], strengths[:, own], out=decision[:, column])
        shown, lacked = decision[:, self._lackers], strengths[:, self._lacked]
        # A share, not a difference: stray counts of a lacking gene never rule a type out.
        in_favour = shown / np.maximum(shown + lacked, np.finfo(np.float32).tiny)
        values = values[:, self._shown]
        values[:, self._lackers] *= in_favour
        decision[:, self._lackers] *= in_favour
        return Evidence(self.types, values, decision)

    def _pliner(self, logged: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """PlinerScores, and sums of squares, in which a few strong markers outweigh faint ones."""
        squares = scores.with_values(logged, (logged.data * self._rarity[logged.indices]) ** 2)
        tf_idf = scores.to_tf_idf(logged, self._rarity)
        tf_idf.data *= tf_idf.data > self._background[tf_idf.indices]
        return self._sets.sums([tf_idf]), (squares @ self._weights).toarray()

    def detection(self, cells: AnnData, level: float) -> tuple[np.ndarray, np.ndarray]:
        """The weighted share of each type's markers above this level, and that of all markers."""
        logged = sparse.vstack(scores.marker_blocks(cells, self._sets), format="csr")
        is_detected = (logged > np.log1p(level)).astype(np.float32)
        weights = self._weights[:, self._shown]
        shares = (is_detected @ weights).toarray() / np.asarray(weights.sum(axis=0))
        return shares, is_detected.getnnz(axis=1) / is_detected.shape[1]
