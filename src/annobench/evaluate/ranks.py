"""Figure 6 of Huang et al.: each method's rank on each criterion, within each panel."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from annobench.statistics.runs import (
    DECIMALS,
    TASK,
    attempted,
    by_method,
    comparable_runs,
    runs_by_type,
)

COLUMNS = ["panel", "criterion", "method", "value", "rank", "failed", "runs"]
PAPER_CRITERIA = [
    *("intra", "inter", "de_scale", "class_number", "genes", "reads"),
    *("rare_types", "unknown", "time", "memory"),
]
COSTS = {"time": "wall_s", "memory": "peak_mb"}
RARE_GROUPS = ["Group7", "Group8", "Group9"]


def rank_methods(scores: pd.DataFrame, types: pd.DataFrame) -> pd.DataFrame:
    """Rank 1 is best, and equal values share the better rank."""
    criteria = dict(_criteria(comparable_runs(scores), types))
    order = dict.fromkeys([*(name for name in PAPER_CRITERIA if name in criteria), *criteria])
    rows = []
    for panel, methods in {
        "all": list(attempted(scores[scores["kind"] != "markers"])["method"])
    }.items():
        for name in order:
            table = criteria[name][criteria[name].index.isin(methods)]
            table = table.assign(panel=panel, criterion=name, rank=_ranks(table, name in COSTS))
            rows += table.sort_values("rank", kind="stable").reset_index().to_dict("records")
    return pd.DataFrame(rows, columns=COLUMNS)


def _criteria(runs: pd.DataFrame, types: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, own in runs.groupby("experiment", sort=False):
        criterion = f"{name} (scores)" if name in COSTS else name
        yield criterion, _summary(own, _merit(name, own, types))
    if len(timed := timed_runs(runs)):
        for name, column in COSTS.items():
            yield name, _summary(timed, mean_cost(timed, column))


def _merit(experiment: str, runs: pd.DataFrame, types: pd.DataFrame) -> pd.Series:
    kind = runs["kind"].iloc[0]
    if kind == "unknown":
        return by_method(runs, "unseen_rejected")
    if kind == "rare" or experiment in ("rare_types", "rare_types_apart"):
        rows = runs_by_type(runs, types)
        rare = (
            rows["type"] == rows["rare_type"] if kind == "rare" else rows["type"].isin(RARE_GROUPS)
        )
        if rare.any():
            return by_method(rows[rare].assign(level=rows["level"] + rows["type"]), "accuracy")
    return by_method(runs, "score")


def timed_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """The fresh launches of one experiment, so that all methods are timed on the same tasks."""
    fresh = runs[runs["launch"] == "fresh"]
    if fresh.empty:
        return fresh
    sizes = fresh.groupby("experiment")["method"].nunique()
    return fresh[fresh["experiment"] == ("scaling" if "scaling" in sizes else sizes.idxmax())]


def mean_cost(runs: pd.DataFrame, column: str) -> pd.Series:
    """The geometric mean. A failed run is charged the most that any method took on its task."""
    runs = runs.astype({column: float})
    cost = runs[column].mask(runs["failed"], runs.groupby(TASK)[column].transform("max"))
    return np.exp(by_method(runs.assign(cost=np.log(cost.where(cost > 0))), "cost"))


def _summary(runs: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    counts = runs.groupby("method")["failed"].agg(failed="sum", runs="size")
    return counts.assign(value=values.round(DECIMALS))


def _ranks(table: pd.DataFrame, is_cost: bool) -> pd.Series:
    if not is_cost:
        return table["value"].rank(method="min", ascending=False, na_option="bottom").astype(int)
    # Stopping early is cheap, so fewer failures come first.
    within = table["value"].rank(method="min", na_option="bottom")
    return (table["failed"] * (len(table) + 1) + within).rank(method="min").astype(int)
