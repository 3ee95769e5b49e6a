"""A plain, strong baseline: logistic regression in which every type weighs the same."""

from dataclasses import replace

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.class_weight import compute_sample_weight

from annobench.methods.contract import Prediction
from annobench.methods.steps.expression import pseudo_bulk, type_codes

COUNTS_PER_GENE = 10  # a cell is scaled to this many counts for each gene,
MOST_COUNTS = 3000  # up to this total
MOST_ITERATIONS = 1000


class LogisticBalanced:
    def __init__(self, reference: AnnData, sample: AnnData, n_genes: int, penalty: float) -> None:
        in_sample = sample.var_names.get_indexer(reference.var_names)
        shared = np.flatnonzero(in_sample >= 0)
        chosen = shared[_markers(pseudo_bulk(reference, shared), n_genes)]
        self.genes = in_sample[chosen]
        codes, self._types = type_codes(reference)
        # Heavier cells are a lighter penalty. scikit-learn 1.10 renames its own parameter for that.
        weights = compute_sample_weight("balanced", codes) / penalty
        self._model = LogisticRegression(max_iter=MOST_ITERATIONS)
        self._model.fit(_features(reference.X[:, chosen]), codes, weights)

    def predict(self, counts: sparse.csr_matrix, obs: pd.DataFrame) -> Prediction:
        chances = self._model.predict_proba(_features(counts))
        best = Prediction.from_codes(
            chances.argmax(axis=1), self._types, chances.max(axis=1), chances
        )
        return replace(best, probabilities=best.scores)


def _markers(means: np.ndarray, number: int) -> np.ndarray:
    """Each type names its best gene, then its second best, until there are enough.

    It does so twice: against the mean type, and against the type with the most of that gene.
    """
    second, first = np.sort(means, axis=0)[-2:]
    leads = np.vstack([means - means.mean(axis=0), means - np.where(means == first, second, first)])
    places = (-leads).argsort(axis=1, kind="stable").argsort(axis=1)
    return np.lexsort((-leads.max(axis=0), places.min(axis=0)))[:number]


def _features(counts: sparse.csr_matrix) -> np.ndarray:
    """Centred and of length 1, so that the product of two cells is their correlation."""
    total = min(COUNTS_PER_GENE * counts.shape[1], MOST_COUNTS)
    logs = np.log1p(total * normalize(counts.toarray(), "l1"))
    return normalize(logs - logs.mean(axis=1, keepdims=True))
