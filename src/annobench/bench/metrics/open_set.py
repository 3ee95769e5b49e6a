"""Scores for a query that holds types which the reference lacks."""

import numpy as np
import pandas as pd

from annobench.bench.metrics import Metric


def sureness(cells: pd.DataFrame) -> np.ndarray:
    """That a cell is of a known type: by the method's novelty, its confidence, or its label."""
    for column, sign in (("novelty", -1), ("confidence", 1)):
        if column in cells and not np.isnan(values := cells[column].to_numpy(float)).all():
            return np.nan_to_num(sign * values, nan=-np.inf)
    return cells["label"].notna().to_numpy(float)


def _share_of_unseen_below(cells: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    """For each cell of a known type. A tie counts half."""
    unseen = cells["unseen"].to_numpy(bool)
    if unseen.all() or not unseen.any():
        return np.array([np.nan])
    others = np.sort(values[unseen])
    places = (np.searchsorted(others, values[~unseen], side) for side in ("left", "right"))
    return sum(places, np.zeros(1)) / (2 * len(others))


def open_set(cells: pd.DataFrame) -> float:
    """The chance that a cell of a known type is named rightly, and is surer than an unseen one.

    It is the area under the open-set classification curve (Dhamija et al. 2018). A cell with no
    type is the least sure, so refusing unseen cells helps, and refusing known ones costs.
    """
    if not (unseen := cells["unseen"].to_numpy(bool)).any():
        return np.nan
    values = np.where(cells["label"].isna(), -np.inf, sureness(cells))
    is_right = (cells["label"].to_numpy(object) == cells["truth"].to_numpy(object))[~unseen]
    return (
        float(np.mean(is_right * _share_of_unseen_below(cells, values)))
        if len(is_right)
        else np.nan
    )


def novelty_auroc(cells: pd.DataFrame) -> float:
    """The chance that a cell of a known type is surer than one of an unseen type."""
    return float(_share_of_unseen_below(cells, sureness(cells)).mean())


METRICS = [
    Metric(
        "open_set",
        "Open-set score",
        open_set,
        by_name=True,
        is_share=True,
        tested="reference",
        own_figure=False,
        place=7,
    )
]
