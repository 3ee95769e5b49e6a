"""Figure 6 of Huang et al.: each method's rank on each criterion, within each panel."""

import pandas as pd

from annobench.bench.papers.huang2021.panels import panels
from annobench.bench.statistics.rank_table import as_table, cost_ranks, merit, ranked, timed_runs
from annobench.bench.statistics.runs import by_method, comparable_runs, runs_by_type

RARE_GROUPS = ["Group7", "Group8", "Group9"]


def rank_methods(scores: pd.DataFrame, types: pd.DataFrame) -> pd.DataFrame:
    """By the paper's own criteria. Rank 1 is best, and equal values share the better rank."""
    runs, tables = comparable_runs(scores), []
    for panel, methods in panels(scores).items():
        members = runs[runs["method"].isin(methods)]
        found = {
            str(name): ranked(own, _merit(str(name), own, types))
            for name, own in members.groupby("experiment", sort=False)
        }
        name = "paper-criteria" if panel == "all" else panel
        tables.append(as_table(found | dict(cost_ranks(timed_runs(members))), name))
    return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)


def _merit(experiment: str, runs: pd.DataFrame, types: pd.DataFrame) -> pd.Series:
    if experiment in ("unknown", "unknown_apart"):
        return by_method(runs, "unseen_rejected")
    if experiment in ("rare_types", "rare_types_apart"):
        rows = runs_by_type(runs, types)
        if len(rows := rows[rows["type"].isin(RARE_GROUPS)]):
            return by_method(rows.assign(level=rows["level"] + rows["type"]), "accuracy")
    return merit(runs, types)
