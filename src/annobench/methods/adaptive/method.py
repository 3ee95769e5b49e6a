"""`adaptive` is fitted to the reference and a sample of the query, and then labels any block."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from annobench.errors import NotApplicableError
from annobench.methods.adaptive import novelty
from annobench.methods.adaptive.features import best_two, logs, shapes, shares, type_means
from annobench.methods.adaptive.genes import marker_genes, query_genes
from annobench.methods.adaptive.neighbours import Neighbourhoods, alike, smoothed
from annobench.methods.adaptive.ridge import Classifier, Ridge
from annobench.methods.contract import STATUSES, Prediction
from annobench.support.threads import blocks

ROUNDS = 3
BLOCK_CELLS = 1024
SURE = 0.8
# Fitted by benchmarks/adaptive_doubt.py, on blood, pancreas, stomach and cell lines.
CONFIDENCE = {"constant": -2.37, "lead": 3.16, "plain_lead": 0.54, "reliability": 0.78}


class Adaptive:
    # NumPy's and SciPy's threads get in each other's way on matrices this small.
    @threadpool_limits.wrap(limits=1)
    def __init__(
        self,
        reference: AnnData,
        sample: AnnData,
        reject: bool = False,
        adapt: bool = True,
        smooth: bool = True,
    ) -> None:
        self._reject, self._smooth = reject, smooth
        columns = sample.var_names.get_indexer(reference.var_names)
        known, new = (
            _columns(reference.X, np.flatnonzero(columns >= 0)),
            _columns(sample.X, columns[columns >= 0]),
        )
        is_usable = np.diff(known.indptr) > 0
        labels = reference.obs["cell_type"][is_usable].cat.remove_unused_categories()
        known, codes, self.types = (
            known[is_usable],
            labels.cat.codes.to_numpy(int),
            labels.cat.categories,
        )
        if len(self.types) < 2:
            raise NotApplicableError("needs two types with counts in the shared genes")

        # A panel's few genes hold only a part of a cell's counts.
        total = min(10_000, 5 * known.shape[1])
        known_shares, new_shares = shares(known, total), shares(new, total)
        profiles = type_means(known_shares, codes)
        markers = marker_genes(known_shares, codes)
        genes = np.append(markers, np.setdiff1d(query_genes(new_shares, profiles), markers))
        # The only columns of the query that it reads, and where each goes among its own.
        self._places = np.argsort(columns[columns >= 0][genes]).astype(np.int32)
        self.genes = columns[columns >= 0][genes][self._places]
        self._markers = slice(len(markers))

        self._ridge = Ridge(logs(known[:, markers].toarray()), codes)
        counts = new[:, genes].toarray()
        values = self._ridge.values(logs(counts[:, self._markers]))
        self._sample = Neighbourhoods(shapes(logs(counts)))
        links = self._sample.of(self._sample.points)
        self._classifier = self._ridge.plain
        for rounds_left in reversed(range(1 + ROUNDS * adapt)):
            self._scores = values @ self._classifier.weights
            self._directions = self._classifier.directions(self._scores)
            weights = alike(links, self._directions, self._directions)
            guesses = self._steadied(self._scores, weights).argmax(axis=1)
            if rounds_left:
                self._classifier = self._ridge.with_query(values, guesses)

        plain = values @ self._ridge.plain.weights
        best, second = best_two(plain)
        margins = _lead(self._ridge.plain, plain, guesses, np.where(best == guesses, second, best))
        self.evidence = novelty.evidence(
            new_shares[:, genes].toarray(), weights, profiles[:, genes], guesses, margins
        )
        self._log_odds = novelty.log_odds(self.evidence)
        self._groups = novelty.novel_groups(links, self._log_odds > 0)

    def predict(self, counts: sparse.csr_matrix, obs: pd.DataFrame) -> Prediction:
        """`counts` has a column for each of `genes`. No cell's answer depends on the others."""
        parts = [self.judge(counts[rows]) for rows in blocks(counts.shape[0], BLOCK_CELLS)]
        found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        confidence = expit(sum(weight * found.get(name, 1) for name, weight in CONFIDENCE.items()))
        is_novel, is_doubtful = found["log_odds"] > 0, confidence < SURE
        group_names = [f"novel {number + 1}" for number in range(self._groups.max() + 1)]
        as_text = pd.Categorical.from_codes
        details = {
            "nearest": as_text(found["best"], self.types),
            "novelty": expit(found["log_odds"] / 2),
            "status": as_text(np.where(is_novel, 2, is_doubtful), STATUSES),
            "runner_up": as_text(np.where(is_doubtful, found["second"], -1), self.types),
            "novel_group": as_text(np.where(is_novel, found["group"], -1), group_names),
        }
        codes = np.where(is_novel & self._reject, -1, found["best"])
        labels = np.array([*self.types, None], dtype=object)[codes]
        has_counts = np.diff(counts.indptr) > 0
        prediction = Prediction(labels, confidence, details=pd.DataFrame(details))
        return prediction.take(np.where(has_counts, np.arange(len(labels)), -1))

    def judge(self, block: sparse.csr_matrix) -> dict[str, np.ndarray]:
        """Each cell's two best types, and what its confidence and novelty are made from."""
        parts = block.data, self._places[block.indices], block.indptr
        counts = sparse.csr_matrix(parts, block.shape).toarray()
        values = self._ridge.values(logs(counts[:, self._markers]))
        own, points = values @ self._classifier.weights, self._sample.place(shapes(logs(counts)))
        weights = alike(self._sample.of(points), self._classifier.directions(own), self._directions)
        scores = self._steadied(own, weights)
        best, second = best_two(scores)
        totals = weights.sum(axis=1).A1
        log_odds = weights @ self._log_odds / np.maximum(totals, 1e-9)
        is_alone = totals < 0.1
        log_odds[is_alone] = self._log_odds[self._sample.nearest(points[is_alone])]
        groups = np.full(len(best), -1)
        groups[log_odds > 0] = self._groups[self._sample.nearest(points[log_odds > 0])]
        return {
            "best": best,
            "second": second,
            "group": groups,
            "log_odds": log_odds,
            "lead": _lead(self._classifier, scores, best, second),
            "plain_lead": _lead(
                self._ridge.plain, values @ self._ridge.plain.weights, best, second
            ),
            "reliability": logit(self._ridge.reliability)[best],
        }

    def _steadied(self, own: np.ndarray, weights: sparse.csr_matrix) -> np.ndarray:
        return smoothed(own, weights, self._scores) if self._smooth else own


def _columns(counts: sparse.csr_matrix, columns: np.ndarray) -> sparse.csr_matrix:
    return counts if np.array_equal(columns, np.arange(counts.shape[1])) else counts[:, columns]


def _lead(model: Classifier, scores: np.ndarray, best: np.ndarray, rival: np.ndarray) -> np.ndarray:
    """0 on the border between the two types, and 1 at the mean cell of the better one."""
    cells = np.arange(len(best))
    usual = np.maximum(model.of_types[best, best] - model.of_types[best, rival], 0.02)
    return np.clip((scores[cells, best] - scores[cells, rival]) / usual, -1, 1.2)
