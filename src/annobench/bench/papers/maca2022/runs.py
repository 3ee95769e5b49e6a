"""The runs on marker lists, with how each was set and what its data are to the paper."""

import json
import re
from typing import Any

import pandas as pd

from annobench.bench.papers.maca2022 import published
from annobench.bench.plan.records import RunRecord, variant_name

Summary = dict[str, Any]

CASE = ["dataset", "markers", "method"]
SETTINGS = ["score", "resolution", "consensus_threshold"]
# These experiments' datasets are there for a table of their own, and stay out of Table 1.
COMPOSITIONS = ["composition", "composition_by_platform"]
SIDE_STUDIES = ["label_resolution", "parts", *COMPOSITIONS]
LABEL_KEYS = {"label", "labels", "rename_labels", "group"}

_FROM_SCORES = [
    *("experiment", *CASE, "task", "repeat", "status", "tool", "implementation", "launch"),
    *("ari", "nmi", "unassigned", "types_used", "wall_s", "method_s", "peak_mb", "predictions"),
]


def dataset_table(summaries: list[Summary], stands_in_for: dict[str, str | None]) -> pd.DataFrame:
    """`data` is `paper` for one of the paper's datasets in full, `subset`, or `other`.

    Datasets that differ only in their labels share `same_cells`.
    """
    rows, first_of_cells = [], dict[str, str]()
    for summary in (one for one in summaries if one["section"] == "datasets"):
        name, spec = summary["name"], summary["spec"]
        catalogue = spec.get("catalogue")
        own_entry = catalogue if catalogue in published.ENTRIES else None
        entry = own_entry or stands_in_for.get(name) or published.STAND_INS.get(catalogue)
        data = "other"
        if entry or spec.get("subset") or name in stands_in_for:
            counts = published.COUNTS.get(catalogue, {}).items()
            is_whole = own_entry and not spec.get("subset") and counts <= summary.items()
            data = "paper" if is_whole else "subset"
        cells = json.dumps({key: spec[key] for key in spec.keys() - LABEL_KEYS}, sort_keys=True)
        sizes = (summary.get(size) for size in ("cells", "genes", "types"))
        rows.append((name, data, entry, catalogue, first_of_cells.setdefault(cells, name), *sizes))
    columns = ["dataset", "data", "paper_dataset", "catalogue", "same_cells"]
    return pd.DataFrame(rows, columns=[*columns, "cells", "genes", "authors_types"])


def marker_runs(
    scores: pd.DataFrame,
    methods: dict[str, dict[str, Any]],
    summaries: list[Summary],
    records: list[RunRecord],
) -> pd.DataFrame:
    """`varied` names the parameters that are off the method's own values."""
    runs = scores[(scores["kind"] == "markers") & scores["markers"].notna()]
    runs = in_order_of_markers(runs, summaries)
    databases = {one["name"]: _database(one) for one in summaries if one["section"] == "markers"}
    settings, swept = [], {variant_name(record.params): record.params for record in records}
    for method, variant in zip(runs["method"], runs["variant"].fillna(""), strict=True):
        defaults = methods[method]["params"]
        values = {name: str(value) for name, value in (defaults | swept[variant]).items()}
        varied = [name for name, value in swept[variant].items() if value != defaults[name]]
        settings.append([", ".join(varied), *map(values.get, SETTINGS)])
    return (
        runs[_FROM_SCORES]
        .astype(object)  # a column that is all gaps would otherwise pass for numbers
        .rename(columns={"types_used": "types"})
        .astype(dict.fromkeys(["ari", "nmi", "types", "wall_s", "method_s", "peak_mb"], float))
        .assign(database=runs["markers"].map(databases))
        .join(pd.DataFrame(settings, index=runs.index, columns=["varied", *SETTINGS]))
    )


def in_order_of_markers(table: pd.DataFrame, summaries: list[Summary]) -> pd.DataFrame:
    """The config's first marker set comes first: it is the one that some figures show alone."""
    order = [one["name"] for one in summaries if one["section"] == "markers"]
    return table.sort_values(
        "markers", key=lambda names: names.map(order.index), kind="stable", ignore_index=True
    )


def _database(summary: Summary) -> str | None:
    """Which of the paper's two it is. The earlier PanglaoDB gives MACA quite other results."""
    if summary["spec"].get("catalogue") == "panglaodb-2019":
        return None
    found = re.match(r"Markers: (PanglaoDB|CellMarker)", "".join(summary.get("notes", [])[:1]))
    return found[1] if found else None


def once(runs: pd.DataFrame) -> pd.DataFrame:
    """Several experiments can hold the same run, with the same seed. One that ended well counts."""
    ok_first = runs.sort_values("status", key=lambda status: status != "ok", kind="stable")
    return ok_first.drop_duplicates([*CASE, "repeat", "varied", *SETTINGS]).sort_index()


def default_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """Those that ended well, with each method's own parameters."""
    return once(runs[(runs["status"] == "ok") & (runs["varied"] == "")])


def main_runs(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[~runs["experiment"].isin(SIDE_STUDIES)]


def mean_by(runs: pd.DataFrame, keys: list[str], measures: list[str]) -> pd.DataFrame:
    """Over repeats, in the order of first appearance."""
    numbers = runs.astype(dict.fromkeys(measures, float))
    return numbers.groupby(keys, sort=False, dropna=False)[measures].mean().reset_index()
