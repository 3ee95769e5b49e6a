"""Metrics, as plain functions of true and predicted labels. A missing label is "no type"."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, f1_score, normalized_mutual_info_score

METRICS = ("accuracy", "ari", "v_measure", "nmi", "macro_f1", "unassigned")
NO_TYPE = -1


def score(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """A cell with no type is wrong, and for ARI and NMI such cells are one more group."""
    codes, _ = pd.factorize(np.concatenate([truth, labels]))
    true, predicted = codes[: len(truth)], codes[len(truth) :]
    # With the arithmetic mean as normaliser, NMI and V-measure are the same number.
    nmi = normalized_mutual_info_score(true, predicted)
    return {
        "accuracy": float(np.mean(true == predicted)),
        "ari": adjusted_rand_score(true, predicted),
        "v_measure": nmi,
        "nmi": nmi,
        "macro_f1": f1_score(true, predicted, labels=np.unique(true), average="macro"),
        "unassigned": float(np.mean(predicted == NO_TYPE)),
    }
