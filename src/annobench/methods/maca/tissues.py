"""Which of a database's types a sample can hold, and which names are far-fetched."""

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import setting
from annobench.labels.ontology import cell_ontology
from annobench.methods.maca.clusterings import cluster
from annobench.methods.maca.databases import EVIDENCE_POWER, IN_EVERY_TISSUE, Database
from annobench.methods.maca.doubt import LEAST_CLUSTER, TINY, group_means
from annobench.methods.maca.evidence import Scorer, weighted
from annobench.support.notes import counted, some

SURVEY_RESOLUTION, SURVEY_NEIGHBOURS = 1.5, 5
# A cluster gains from a tissue by the part of its best score there that the types so far fall
# short of, less a margin for chance. A tissue is taken if the mean cell gains this much.
CHANCE_GAIN, LEAST_GAIN = 0.2, 0.02
# Among many organs each is small. So a tissue is also taken for one cluster of this many cells, if
# the types so far reach under this part of its score, and that is this part of the usual cell's.
OWN_CLUSTER_CELLS, UNEXPLAINED, CLEAR_SCORE = 10, 0.4, 0.5
CLOSE_RIVAL = 0.85  # of a name's score, for a type that is no kind of it, nor it of that
RELATED = ("exact", "ancestor", "descendant")
# How many times as often as other markers a name's must exceed a level, in counts per 10,000. One
# of the two will do: deep sequencing detects most genes, and can meet only the second.
LEAST_ENRICHMENT = {0.0: 2.5, 0.5: 4}


class Survey:
    """A sample scored for all of a database's types. `entries` are those of the ones that fit."""

    def __init__(self, reports: pd.DataFrame, sample: AnnData, seed: int) -> None:
        self._database = database = Database(reports)
        entries = weighted(database.entries(), sample.var_names, EVIDENCE_POWER)
        scorer = Scorer(entries, sample, "pliner")
        evidence = scorer(sample)
        self._types, self._decision = evidence.types, evidence.decision
        self._terms = database.terms(self._types)
        self._detection = {level: scorer.detection(sample, level) for level in LEAST_ENRICHMENT}
        everywhere, own = database.is_everywhere(self._types), database.asked_for(self._types)
        if own is None:
            winners = np.unique(self._decision.argmax(axis=1))
            points = evidence.scores[:, winners]
            (clusters,) = cluster(points, [SURVEY_RESOLUTION], [SURVEY_NEIGHBOURS], seed)
            homes = database.homes(self._types)
            tissues = fitting_tissues(self._decision, clusters, everywhere, homes)
            own = homes[tissues].any(axis="columns").to_numpy(bool)
            self.notes = [self._choice_note(tissues, everywhere, own)]
        else:
            self.notes = [f"Took {_type_counts(everywhere, own)}."]
        self._is_chosen = everywhere | own
        if not self._is_chosen.any():
            self._is_chosen[:] = True
            self.notes = ["No tissue of the database fits this sample, so all were used."]
        if database.n_unprovable:
            self.notes.append(
                f"Left out {counted(database.n_unprovable, 'type')} of cancer or unspecified stem "
                "cells, which markers can't tell from ordinary cells."
            )
        self.stand_ins = self._stand_ins(everywhere)
        for kind, name in self.stand_ins.items():
            own, column = self._types.get_indexer([kind, name])
            self._decision[:, column] = self._decision[:, [own, column]].max(axis=1)
        used = [*self._types[self._is_chosen], *self.stand_ins]
        self.entries = entries[entries["type"].isin(used)]

    def _stand_ins(self, everywhere: np.ndarray) -> dict[str, str]:
        """The lung's macrophages can fit the liver's Kupffer cells best. They are macrophages."""
        lineage, found = cell_ontology().lineage, {}
        general = {
            term: name
            for term, name, is_general in zip(self._terms, self._types, everywhere, strict=True)
            if term and is_general and lineage(term) & IN_EVERY_TISSUE.keys()
        }
        wins = np.bincount(self._decision.argmax(axis=1), minlength=len(self._types))
        for at in np.flatnonzero(~self._is_chosen & (wins >= LEAST_CLUSTER)):
            if above := sorted((lineage(self._terms[at]) - {self._terms[at]}) & general.keys()):
                found[self._types[at]] = general[max(above, key=lambda one: len(lineage(one)))]
        return found

    def _choice_note(self, tissues: list[str], everywhere: np.ndarray, own: np.ndarray) -> str:
        if tissues:
            choice = f"The database's tissues that fit this sample: {some(tissues, 30)}."
        else:
            labels = self._types[(self._decision * everywhere).argmax(axis=1)]
            shared = self._database.main_shared_tissue(labels)
            choice = "No organ's own types fit this sample, as with blood."
            choice += f" It is most like the database's {shared!r}." if shared else ""
        return f"{choice} Took {_type_counts(everywhere, own)}. {setting('tissue')} chooses others."

    def doubts(
        self, labels: pd.Index, clusters: np.ndarray, cells: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For these cells of the sample: whose name is far-fetched, and whose has a close rival.

        Each is judged with the cells of its cluster that share its name.
        """
        codes = self._types.get_indexer(labels)
        pairs, groups = np.unique(np.column_stack([clusters, codes]), axis=0, return_inverse=True)
        groups, names = groups.ravel(), pairs[:, 1]
        means = group_means(self._decision[cells], groups)
        ratios = means / (means[np.arange(len(names)), names, None] + TINY)
        is_enriched = np.zeros(len(names), bool)
        for level, (own, usual) in self._detection.items():
            least = LEAST_ENRICHMENT[level] * group_means(usual[cells], groups)
            is_enriched |= group_means(own[cells, codes], groups) > least
        is_far_fetched = (
            (ratios[:, ~self._is_chosen] > 1).any(axis=1)
            | ~is_enriched
            | ~self._database.is_well_reported(self._types[names])
        )
        has_rival, relation = np.zeros(len(names), bool), cell_ontology().relation
        for row, rival in zip(*np.nonzero((ratios > CLOSE_RIVAL) & self._is_chosen), strict=True):
            kinship = relation(self._terms[names[row]], self._terms[rival])
            has_rival[row] |= rival != names[row] and kinship not in RELATED
        return is_far_fetched[groups], has_rival[groups]


def _type_counts(everywhere: np.ndarray, own: np.ndarray) -> str:
    general = f"the {counted(everywhere.sum(), 'immune, vascular or stromal type')}"
    n_own = (own & ~everywhere).sum()
    return f"{counted(n_own, 'type')} of the tissue, and {general}" if n_own else general


def fitting_tissues(
    decision: np.ndarray, clusters: np.ndarray, everywhere: np.ndarray, homes: pd.DataFrame
) -> list[str]:
    """One after another, the tissue whose types best explain what is still explained badly."""
    means, sizes = group_means(decision, clusters), np.bincount(clusters)
    so_far = means[:, everywhere].max(axis=1, initial=0)
    best = np.array([means[:, own].max(axis=1, initial=0) for own in homes.to_numpy(bool).T])
    best = best.reshape(-1, len(sizes))  # tissues x clusters
    is_clear = best >= CLEAR_SCORE * np.median(means.max(axis=1)[clusters])
    chosen: list[str] = []
    while True:
        explained = (so_far + TINY) / (best + TINY)
        gains = np.maximum(1 - CHANCE_GAIN - explained, 0) @ sizes / len(clusters)
        has_cluster = (explained < UNEXPLAINED) & is_clear & (sizes >= OWN_CLUSTER_CELLS)
        fits = (gains >= LEAST_GAIN) | has_cluster.any(axis=1)
        if not fits.any():
            return chosen
        tissue = np.argmax(gains * fits)
        chosen.append(homes.columns[tissue])
        so_far = np.maximum(so_far, best[tissue])
