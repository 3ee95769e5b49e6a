"""Scores the stored predictions."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from annobench.files import stored
from annobench.metrics.labels import METRICS, score
from annobench.plan.records import Row
from annobench.statistics.cells import CellSummaries
from annobench.statistics.runs import RUN
from annobench.tables import read_table

CELL_COLUMNS = ["cell", "group", "truth", "unseen", "label", "confidence"]
FIRST_COLUMNS = [
    *(*RUN, "status", "reason", *METRICS, "wall_s", "method_s", "peak_mb", "launch"),
    *("kind", "tool", "implementation", "level", "repeat", "variant", "markers"),
    *("types_used", "unseen_cells", "unseen_rejected"),
    *("reference_cells", "reference_types", "query_cells", "query_types", "query_genes"),
    *("simulator", "apart", "simulated_cells", "simulated_genes", "left_out", "rare_type"),
    *("predictions", "log"),
]


def score_runs(
    rows: list[Row], methods: dict[str, dict[str, Any]], outdir: Path, summaries: CellSummaries
) -> dict[str, pd.DataFrame]:
    """The tables `scores`, `confusion` and `types`. Each prediction is added to `summaries`."""
    scores, confusion = [], []
    for row in rows:
        record = methods[row["method"]]
        row = row | {
            "tool": record["tool"] or row["method"],
            "implementation": record["implementation"],
        }
        if row["status"] == "ok":
            path = outdir / row["predictions"]
            with stored(path, path.parent):
                cells = read_table(path, CELL_COLUMNS)
            summaries.add(row, cells)
            row |= _score_run(cells, by_name=row["kind"] != "markers")
            run = [row[column] for column in RUN]
            pairs = Counter(cells[["truth", "unseen", "label"]].fillna("").itertuples(index=False))
            confusion += [(*run, *pair, count) for pair, count in sorted(pairs.items())]
        scores.append(row)
    table = pd.DataFrame(scores).drop(columns="key")
    table = table.reindex(columns=list(dict.fromkeys([*FIRST_COLUMNS, *table.columns])))
    counts = pd.DataFrame(confusion, columns=[*RUN, "truth", "unseen", "label", "cells"])
    return {"scores": table, "confusion": counts, "types": _by_type(counts)}


def _score_run(cells: pd.DataFrame, by_name: bool) -> dict[str, Any]:
    seen, unseen = cells[~cells["unseen"]], cells[cells["unseen"]]
    if seen.empty:
        return {"status": "not_applicable", "reason": "the reference lacks every query type"}
    result: dict[str, Any] = score(seen["truth"].to_numpy(), seen["label"].to_numpy())
    # A marker database has a vocabulary of its own, in which a right answer can look wrong.
    if not by_name and seen["label"].dropna().isin(seen["truth"]).mean() < 1:
        result |= {"accuracy": None, "macro_f1": None}
    return result | {
        "types_used": cells["label"].nunique(),
        "unseen_cells": len(unseen),
        "unseen_rejected": unseen["label"].isna().mean(),
    }


def _by_type(confusion: pd.DataFrame) -> pd.DataFrame:
    """For a type that the reference lacks, "no type" is the right answer."""
    right_answer = confusion["truth"].mask(confusion["unseen"].astype(bool), "")
    correct = confusion["cells"].where(confusion["label"] == right_answer, 0)
    by_type = confusion.assign(correct=correct).rename(columns={"truth": "type"})
    totals = by_type.groupby([*RUN, "type", "unseen"], sort=False)[["cells", "correct"]].sum()
    return totals.assign(accuracy=totals["correct"] / totals["cells"]).reset_index()
