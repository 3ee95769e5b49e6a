"""Scores of what a user of `annotate` sees: a label that may be withheld, and how sure it is."""

from functools import partial

import numpy as np
import pandas as pd

from annobench.bench.metrics import Metric
from annobench.bench.metrics.labels import accuracy, accuracy_of

WITHHELD = ["novel", "doublet", "empty"]  # a cell of such a status gets no label by default
SURE_PROBABILITY = 0.8  # for a method that gives no status


def default_labels(cells: pd.DataFrame) -> pd.Series:
    """A study asks for the nearest type of every cell, so one run gives both modes."""
    if "status" not in cells:
        return cells["label"]
    return cells["label"].mask(cells["status"].isin(WITHHELD))


def default_accuracy(cells: pd.DataFrame) -> float:
    return accuracy(cells.assign(label=default_labels(cells)))


def _share_sure(cells: pd.DataFrame, among: pd.Series) -> float:
    """Of all cells, those of unseen types too. NaN if the method can't say that it is sure."""
    if "status" in cells:
        is_sure = cells["status"].isin(["sure"])
    elif "probability" in cells:
        is_sure = cells["probability"] >= SURE_PROBABILITY
    else:
        return np.nan
    return float((is_sure & among).mean())


def sure(cells: pd.DataFrame) -> float:
    return _share_sure(cells, cells["label"].notna())


def sure_wrong(cells: pd.DataFrame) -> float:
    is_wrong = cells["label"].astype(object) != cells["truth"].astype(object)
    return _share_sure(cells, cells["label"].notna() & is_wrong)


_metric = partial(Metric, by_name=True, is_share=True, tested="none", own_figure=False)
METRICS = [
    _metric(
        "default_accuracy",
        "Accuracy by default",
        default_accuracy,
        tested="reference",
        of_counts=accuracy_of,
        labels=default_labels,
        place=9,
    ),
    _metric("sure", "Sure", sure, place=10),
    _metric("sure_wrong", "Sure and wrong", sure_wrong, lower_is_better=True, place=11),
]
