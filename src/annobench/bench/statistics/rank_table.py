"""Each method's rank in each experiment, on each of the user's metrics, and on cost."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import stats

from annobench.bench.metrics import Metric
from annobench.bench.statistics.runs import (
    DECIMALS,
    TASK,
    by_method,
    comparable_runs,
    runs_by_type,
    trait,
)

COLUMNS = ["panel", "criterion", "method", "value", "rank", "failed", "runs"]
COSTS = {"time": "method_s", "memory": "method_mb"}
# Costs closer than this are within the noise of a machine.
LEAST_RATIO = 1.25
LEAST_GAPS = {"method_s": 0.05, "method_mb": 10}


def rank_methods(scores: pd.DataFrame, types: pd.DataFrame) -> pd.DataFrame:
    """Rank 1 is best, and equal values share the better rank."""
    runs = comparable_runs(scores)
    tables = {
        f"{name} (scores)" if name in COSTS else name: ranked(own, merit(own, types))
        for name, own in runs.groupby("experiment", sort=False)
    }
    return as_table(tables | dict(cost_ranks(timed_runs(runs))), "all")


def metric_ranks(intervals: pd.DataFrame, metrics: Mapping[str, Metric]) -> pd.DataFrame:
    """On a metric that no experiment ranks by, from the paired tests."""
    own = [name for name, one in metrics.items() if one.own_figure and one.tested == "all"]
    rows = intervals[intervals["metric"].isin(own)]
    criterion = rows["experiment"].astype(str) + ": " + rows["metric"].astype(str)
    return rows.assign(panel="all", criterion=criterion)[COLUMNS]


def as_table(by_criterion: Mapping[str, pd.DataFrame], panel: str) -> pd.DataFrame:
    rows = [
        row | {"panel": panel, "criterion": name}
        for name, table in by_criterion.items()
        for row in table.sort_values("rank", kind="stable").reset_index().to_dict("records")
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def merit(runs: pd.DataFrame, types: pd.DataFrame) -> pd.Series:
    """By the criterion of the experiment's kind."""
    criterion = trait(runs, "criterion").iloc[0]
    if criterion == "unknown_types":
        return by_method(runs, "open_set")
    if criterion == "rare_type":
        rows = runs_by_type(runs, types)
        if len(rows := rows[rows["type"] == rows["rare_type"]]):
            return by_method(rows.assign(level=rows["level"] + rows["type"]), "accuracy")
    return by_method(runs, "score")


def ranked(runs: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    table = _counts(runs).assign(value=values.round(DECIMALS))
    ranks = table["value"].rank(method="min", ascending=False, na_option="bottom")
    return table.assign(rank=ranks.astype(int))


def _counts(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.groupby("method")["failed"].agg(failed="sum", runs="size")


def timed_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """Those of one experiment, so that all methods are timed on the same tasks."""
    timed = runs[runs["launch"] != "forked"]
    if timed.empty:
        return timed
    sizes = timed.groupby("experiment")["method"].agg(["nunique", "size"])
    return timed[timed["experiment"] == sizes.sort_values(["nunique", "size"]).index[-1]]


def _log_costs(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """A failed run is charged the most that any method took on its task."""
    runs = runs.astype({column: float})
    cost = runs[column].mask(runs["failed"], runs.groupby(TASK)[column].transform("max"))
    return runs.assign(cost=np.log(cost.clip(lower=1e-3)))


def mean_cost(runs: pd.DataFrame, column: str) -> pd.Series:
    """The geometric mean."""
    return np.exp(by_method(_log_costs(runs, column), "cost"))


def is_cheaper(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """Methods x methods: whether the column's method is shown to cost less than the row's."""
    means = mean_cost(runs, column)
    own, other = means.to_numpy()[:, None], means.to_numpy()
    cheaper = (own > LEAST_RATIO * other) & (own - other > LEAST_GAPS.get(column, 0))
    logs = _log_costs(runs, column).pivot_table("cost", TASK, "method").reindex(columns=means.index)
    if len(logs := logs.dropna().to_numpy()) > 2:
        gaps = logs[:, :, None] - logs[:, None, :]
        reach = stats.t.isf(0.025, len(gaps) - 1) * gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps))
        cheaper &= gaps.mean(axis=0) > reach
    return pd.DataFrame(cheaper, means.index, means.index)


def cost_ranks(runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """One plus the methods shown to be cheaper. Stopping early is cheap, but comes last."""
    for name, column in COSTS.items() if len(runs) else ():
        table = _counts(runs).assign(value=mean_cost(runs, column).round(DECIMALS))
        failed = table["failed"].to_numpy()
        cheaper = is_cheaper(runs, column).reindex(index=table.index, columns=table.index).eq(True)
        is_ahead = (failed < failed[:, None]) | ((failed == failed[:, None]) & cheaper.to_numpy())
        yield name, table.assign(rank=1 + is_ahead.sum(axis=1))
