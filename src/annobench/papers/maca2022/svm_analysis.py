"""Tests how well an SVM learns each method's stored labels on one dataset."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from annobench.data.store import read_cells
from annobench.files import atomic, stored
from annobench.naming import digest
from annobench.papers.maca2022.svm import svm_accuracies
from annobench.papers.maca2022.variants import varied
from annobench.runner.rows import Row, read_rows, write_rows
from annobench.tables import read_table


def run(argument: str, output: Path, log: Path) -> None:
    order = json.loads(argument)
    outdir = Path(order["outdir"])
    runs = [
        row
        for path in order["rows"]
        for row in read_rows(outdir / path)
        if row["status"] == "ok"
        and row["repeat"] == 1
        and not varied(row["variant"], order["params"][row["method"]])
    ]
    write_rows(_rows(runs, order, outdir) if runs else [], output)


def _rows(runs: list[Row], order: dict[str, Any], outdir: Path) -> list[Row]:
    tables = [_labels(outdir / row["predictions"]) for row in runs]
    labellings = [*(cells["label"] for cells in tables), tables[0]["truth"]]
    *accuracies, authors = _remembered(labellings, order, outdir)
    return [
        {key: row[key] for key in ("dataset", "markers", "method")}
        | {
            "accuracy": accuracy,
            "types": cells["label"].nunique(),
            "largest_class": cells["label"].value_counts(normalize=True, dropna=False).max(),
            "authors_accuracy": authors,
        }
        for row, cells, accuracy in zip(runs, tables, accuracies, strict=True)
    ]


def _labels(path: Path) -> pd.DataFrame:
    with stored(path, path.parent):
        return read_table(path, ["truth", "label"])


def _remembered(labellings: list[pd.Series], order: dict[str, Any], outdir: Path) -> list[float]:
    """Each labelling is learnt once, so that one more method costs one more test."""
    folder = outdir / "work/svm/accuracies"
    decided_by = order["cells"], order["seed"], order["code"]
    paths = [folder / digest(decided_by, labels.tolist()) for labels in labellings]
    new = {
        path: labels for path, labels in zip(paths, labellings, strict=True) if not path.exists()
    }
    if new:
        cells = read_cells(outdir / order["cells"])
        accuracies = svm_accuracies(cells, list(new.values()), order["seed"] % 2**32)
        for path, accuracy in zip(new, accuracies, strict=True):
            with atomic(path) as partial:
                partial.write_text(repr(accuracy))
    with stored(folder):
        return [float(path.read_text()) for path in paths]
