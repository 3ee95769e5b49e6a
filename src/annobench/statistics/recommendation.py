"""Which method to use, from the study's real data alone."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from annobench.statistics.cells import TRUE, CellSummaries, f1_by_type
from annobench.statistics.inference import infer
from annobench.statistics.runs import DECIMALS, OUR_LIMITS
from annobench.statistics.units import pooled_counts

COLUMNS = [
    *("question", "method", "accuracy", "low", "high", "macro_f1", "rare_f1", "p_adjusted"),
    *("seconds", "memory_mb", "failed", "runs", "experiment", "datasets", "resampled", "note"),
]
RARE_SHARE = 0.05
_BUDGET_UNITS = {"seconds": "s", "memory_mb": "MB"}

Budget = Mapping[str, float | None]


def recommend(runs: pd.DataFrame, cells: CellSummaries, budget: Budget) -> pd.DataFrame:
    """The answers to `best`, `tied`, `rare_types` and `budget`; none without real data."""
    runs = _evidence(runs)
    if runs.empty:
        return pd.DataFrame(columns=COLUMNS)
    table, verdicts = _candidates(runs, cells)
    about = {
        "experiment": runs["experiment"].iloc[0],
        "datasets": ", ".join(runs["dataset"].unique()),
    }
    rows = [
        {"question": question, "method": method, "note": note}
        | (table.loc[method].to_dict() if method else {})
        | about
        for question, method, note in _answers(table, verdicts, runs, budget)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _evidence(runs: pd.DataFrame) -> pd.DataFrame:
    """The experiment most like a new sample: another dataset, else a new donor, else a fold."""
    real = runs["simulator"].isna() & (runs["implementation"] != "control")
    runs = runs[real & runs["kind"].isin(["transfer", "folds"])]

    def realism(own: pd.DataFrame) -> tuple[bool, bool, int]:
        return own["kind"].iloc[0] == "transfer", (own["level"] != "").any(), len(own)

    usable = [own for _, own in runs.groupby("experiment", sort=False) if not own["failed"].all()]
    return max(usable, key=realism, default=runs.iloc[:0]).assign(level="")


def _candidates(runs: pd.DataFrame, cells: CellSummaries) -> tuple[pd.DataFrame, pd.Series]:
    """Each method that ever finished, best first; and how the others compare with the best."""
    intervals, comparisons = infer(runs, cells)
    accuracy, macro_f1 = (
        intervals[intervals["metric"] == metric].set_index("method")
        for metric in ("accuracy", "macro_f1")
    )
    costs = runs.groupby("method")[["wall_s", "peak_mb"]].max()
    table = accuracy[accuracy["failed"] < accuracy["runs"]].rename(columns={"value": "accuracy"})
    table = table.join(costs.set_axis(list(_BUDGET_UNITS), axis=1))
    table = table.assign(macro_f1=macro_f1["value"], rare_f1=_rare_f1(runs, cells))
    table = table.sort_values(["accuracy", "macro_f1", "seconds"], ascending=[False, False, True])
    with_best = (comparisons["metric"] == "accuracy") & (comparisons["other"] == table.index[0])
    against = comparisons[with_best].set_index("method")
    return table.assign(p_adjusted=against["p_adjusted"]), against["result"]


def _rare_f1(runs: pd.DataFrame, cells: CellSummaries) -> pd.Series:
    """F1, since recall alone would reward calling every doubtful cell a rare type."""
    rows = []
    for dataset, own in runs.groupby("dataset"):
        for method, counts in pooled_counts(own, cells.by_block)[1].items():
            total = counts.sum(axis=(1, 2))
            rare = (total[TRUE] > 0) & (total[TRUE] < RARE_SHARE * total[TRUE].sum())
            rows.append((dataset, method, f1_by_type(total)[rare].mean() if rare.any() else np.nan))
    table = pd.DataFrame(rows, columns=["dataset", "method", "f1"])
    return table.groupby("method")["f1"].mean().round(DECIMALS)


def _answers(
    table: pd.DataFrame, verdicts: pd.Series, runs: pd.DataFrame, budget: Budget
) -> Iterator[tuple[str, Any, str]]:
    yield "best", table.index[0], f"The highest accuracy of {runs['method'].nunique()} methods."
    for method in table.index[1:]:
        if verdicts[method] == "tied":
            yield "tied", method, "These data can't tell it from the best."
    rare = f"under {RARE_SHARE:.0%} of the cells"
    if (table["rare_f1"] > 0).any():
        yield "rare_types", table["rare_f1"].idxmax(), f"The highest mean F1 on types {rare}."
    elif table["rare_f1"].notna().any():
        yield "rare_types", None, f"No method found any type {rare}."
    else:
        yield "rare_types", None, f"No type is {rare}."
    if limits := {name: limit for name, limit in budget.items() if limit is not None}:
        words = " and ".join(f"{limit:,g} {_BUDGET_UNITS[name]}" for name, limit in limits.items())
        stopped = table.index.isin(runs.loc[runs["status"].isin(OUR_LIMITS), "method"])
        fitting = table.index[table[list(limits)].le(pd.Series(limits)).all(axis=1) & ~stopped]
        if len(fitting):
            yield "budget", fitting[0], f"The highest accuracy with every run within {words}."
        else:
            yield "budget", None, f"No method kept every run within {words}."
