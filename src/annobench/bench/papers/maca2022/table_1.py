"""Table 1: MACA's scores and databases, and its rivals, beside the published values."""

import pandas as pd

from annobench.bench.papers.maca2022 import published
from annobench.bench.papers.maca2022.runs import CASE, main_runs, once

MEASURES = ["ari", "nmi", "types"]
_ABOUT = [*CASE, "database", "implementation"]


def table_1(runs: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    """`setting` is MACA's score, `best` or `mean` of scCATCH's resolutions, or `default`."""
    rows = []
    for about, case in once(main_runs(runs)).groupby(_ABOUT, sort=False, dropna=False):
        for setting, chosen in _settings(case).items():
            failed = chosen.loc[chosen["status"] != "ok", "status"]
            # A mean over only the runs that ended well would flatter the method.
            means = chosen[MEASURES].mean(skipna=False)
            rows.append((*about, setting, next(iter(failed), "ok"), *means))
    table = pd.DataFrame(rows, columns=[*_ABOUT, "setting", "status", *MEASURES])
    table = table.merge(datasets[["dataset", "data", "paper_dataset", "authors_types"]])
    names = table["method"].map(published.NAMES)
    cells = list(
        zip(names, table["database"], table["setting"], table["paper_dataset"], strict=True)
    )
    for measure, values in published.TABLE_1.items():
        table[f"published_{measure}"] = pd.Series(map(values.get, cells), dtype=float)
    return table


def _settings(case: pd.DataFrame) -> dict[str, pd.DataFrame]:
    tool = case["tool"].iloc[0]
    if tool == "maca" and case["score"].notna().all():
        return dict(list(case[case["varied"].isin(["", "score"])].groupby("score", sort=False)))
    if tool == "sccatch":
        tried = case[case["varied"].isin(["", "resolution"])]
        # A resolution that gives one cluster leaves scCATCH nothing to compare: it is no trial.
        tried = tried[tried["status"] != "not_applicable"]
        if case["resolution"].nunique() > 1 and (tried["status"] == "ok").any():
            best = tried.groupby("resolution")["ari"].mean().idxmax()
            return {"best": tried[tried["resolution"] == best], "mean": tried}
        if case["resolution"].nunique() > 1:
            return {"best": case, "mean": case}
    default = case[case["varied"] == ""]
    return {"default": default} if len(default) else {}
