"""Which method to use, from the study's real data alone."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from annobench.bench.metrics.labels import TRUE, f1_by_type
from annobench.bench.statistics.inference import Evidence, infer
from annobench.bench.statistics.runs import DECIMALS, OUR_LIMITS, trait
from annobench.bench.statistics.tallies import CellSummaries
from annobench.bench.statistics.units import pooled_counts

COLUMNS = [
    *("question", "method", "accuracy", "low", "high", "gap", "macro_f1", "rare_f1", "open_set"),
    *("p_adjusted", "seconds", "memory_mb", "failed", "runs", "experiment", "datasets"),
    *("resampled", "note", "needs"),
]
RARE_SHARE = 0.05
_BUDGET_UNITS = {"seconds": "s", "memory_mb": "MB"}

Budget = Mapping[str, float | None]


def recommend(
    runs: pd.DataFrame, evidence: Evidence, budget: Budget, within_a_study: Collection[str] = ()
) -> pd.DataFrame:
    """From `tested_runs`. It is empty without real data."""
    real = runs[runs["simulator"].isna() & (runs["implementation"] != "control")]
    real = real[~trait(real, "uses_markers")]
    chosen = _most_like_a_new_sample(real, evidence.cells, within_a_study)
    if chosen.empty:
        return pd.DataFrame(columns=COLUMNS)
    table, against = _candidates(chosen, evidence)
    left_out = real[trait(real, "criterion") == "unknown_types"]
    if len(found := infer(left_out, evidence)["intervals"].query("metric == 'open_set'")):
        table["open_set"] = found.groupby("method")["value"].mean()
    about = {
        "experiment": chosen["experiment"].iloc[0],
        "datasets": ", ".join(chosen["dataset"].unique()),
    }
    rows = [
        {"question": question, "method": method, "note": note}
        | (table.loc[method].to_dict() if method else {})
        | about
        for question, method, note in _answers(table, against, chosen, budget)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _most_like_a_new_sample(
    runs: pd.DataFrame, cells: CellSummaries, within_a_study: Collection[str]
) -> pd.DataFrame:
    """Another study, else new donors, else random folds. A sweep comes after all of them."""
    realism = trait(runs, "realism").astype(float)
    holds_out_groups = trait(runs, "partitions") & (runs["level"] != "")
    realism = realism.mask(runs["dataset"].isin(within_a_study) | holds_out_groups, 1.5)
    runs = runs.assign(realism=realism)[trait(runs, "realism") > 0]

    def merit(own: pd.DataFrame) -> tuple[float, ...]:
        tallies = ((key[1], cells.by_group[key]) for key in own["key"] if key in cells.by_group)
        donors = {(dataset, unit) for dataset, tally in tallies for unit in tally.units}
        return own["variant"].fillna("").eq("").all(), own["realism"].max(), len(donors), len(own)

    usable = [
        own
        for _, own in runs.groupby("experiment", sort=False)
        if any(key in cells.by_block for key in own.loc[~own["failed"], "key"])
    ]
    return max(usable, key=merit, default=runs.iloc[:0]).assign(level="")


def _candidates(runs: pd.DataFrame, evidence: Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each method that ever finished, best first; and how the others compare with the best."""
    found = infer(runs, evidence)
    intervals, comparisons = found["intervals"], found["comparisons"]
    values = intervals.pivot(index="method", columns="metric", values="value")
    table = intervals[intervals["metric"] == "accuracy"].set_index("method")
    table = table[table["failed"] < table["runs"]].join(
        values.reindex(columns=["accuracy", "macro_f1", "open_set"])
    )
    costs = runs.groupby("method")[["wall_s", "peak_mb"]].max()
    table = table.join(costs.set_axis(list(_BUDGET_UNITS), axis=1))
    table = table.assign(rare_f1=_rare_f1(runs, evidence.cells)).sort_index()
    table = table.sort_values(["accuracy", "macro_f1"], ascending=False, kind="stable")
    with_best = (comparisons["metric"] == "accuracy") & (comparisons["other"] == table.index[0])
    against = comparisons[with_best].set_index("method")
    table = table.assign(p_adjusted=against["p_adjusted"], needs=against["needs"])
    return table.assign(gap=-against["difference"]), against


def _rare_f1(runs: pd.DataFrame, cells: CellSummaries) -> pd.Series:
    """F1, since recall alone would reward calling every doubtful cell a rare type."""
    rows = []
    for dataset, own in runs.groupby("dataset"):
        for method, counts in pooled_counts(own, cells.by_block)[1].items():
            total = counts.sum(axis=(1, 2))
            rare = (total[TRUE] > 0) & (total[TRUE] < RARE_SHARE * total[TRUE].sum())
            rows.append((dataset, method, f1_by_type(total)[rare].mean() if rare.any() else np.nan))
    table = pd.DataFrame(rows, columns=["dataset", "method", "f1"])
    return table.astype({"f1": float}).groupby("method")["f1"].mean().round(DECIMALS)


def _answers(
    table: pd.DataFrame, against: pd.DataFrame, runs: pd.DataFrame, budget: Budget
) -> Iterator[tuple[str, Any, str]]:
    yield "best", table.index[0], f"The highest accuracy of {runs['method'].nunique()} methods."
    for method, row in against.reindex(table.index[1:]).iterrows():
        if row["result"] == "tied":
            yield "tied", method, "It is shown to be within one point of the best."
        elif row["result"] == "undecided":
            gap = f"It is {-100 * row['difference']:.1f} points behind"
            yield "undecided", method, f"{gap}. To decide that would take {row['needs']}."
    rare = f"under {RARE_SHARE:.0%} of the cells"
    if (table["rare_f1"] > 0).any():
        yield "rare_types", table["rare_f1"].idxmax(), f"The highest mean F1 on types {rare}."
    elif table["rare_f1"].notna().any():
        yield "rare_types", None, f"No method found any type {rare}."
    else:
        yield "rare_types", None, f"No type is {rare}."
    if table["open_set"].notna().any():
        note = "The highest open-set score, for samples with types that the reference lacks."
        yield "unknown_types", table["open_set"].idxmax(), note
    if limits := {name: limit for name, limit in budget.items() if limit is not None}:
        words = " and ".join(f"{limit:,g} {_BUDGET_UNITS[name]}" for name, limit in limits.items())
        stopped = table.index.isin(runs.loc[runs["status"].isin(OUR_LIMITS), "method"])
        fitting = table.index[table[list(limits)].le(pd.Series(limits)).all(axis=1) & ~stopped]
        if len(fitting):
            yield "budget", fitting[0], f"The highest accuracy with every run within {words}."
        else:
            yield "budget", None, f"No method kept every run within {words}."
