"""A prediction as a table: `cell`, `label`, then whatever else the method gave."""

from pathlib import Path

import pandas as pd

from annobench.methods.contract import Prediction
from annobench.tables import write_table


def write_predictions(answers: pd.DataFrame, prediction: Prediction, path: Path) -> None:
    """With the true labels, so that scoring needs no dataset; in the dataset's order of cells."""
    table = prediction.as_table().drop(columns=answers.columns, errors="ignore")
    table = pd.concat([answers, table.set_axis(answers.index)], axis=1).sort_index()
    first = ["cell", "label"]
    write_table(table[[*first, *table.columns.drop(first)]], path)
