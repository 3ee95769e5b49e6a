"""Whether a gap is larger than the noise. Answers are True, False, or NA where it is within it."""

import numpy as np
import pandas as pd
from scipy import stats

from annobench.bench.statistics.runs import DECIMALS

# Of a one-sided t-test. With five seeds, the mean gap must be 0.7 of its standard deviation.
LEVEL = 0.1


def units(runs: pd.DataFrame) -> pd.Series:
    """What would differ if the study were done again: datasets, else seeds, folds or repeats."""
    if "unit" in runs:  # as the caller has grouped them
        return runs["unit"]
    if runs["dataset"].nunique() > 1:
        return runs["dataset"].rename("unit")
    if runs["simulation_seed"].notna().any():
        return runs["simulation_seed"].rename("unit")
    return runs["task" if (runs["kind"] == "folds").all() else "repeat"].rename("unit")


def by_unit(runs: pd.DataFrame, metric: str = "score") -> pd.DataFrame:
    """Units x methods, best first. Each level weighs the same, however many its repeats."""
    levels = runs.groupby([units(runs), "name", "level"])[metric].mean()
    values = levels.groupby(["unit", "name"]).mean().unstack()
    return values[means(values).index]


def means(values: pd.DataFrame) -> pd.Series:
    return values.mean().round(DECIMALS).sort_values(ascending=False, kind="stable")


def exceeds(values: pd.DataFrame, bound: float = 0) -> pd.Series:
    """Whether the mean of each column is above the bound. One row alone shows no noise."""
    counts = values.count()
    reach = stats.t.isf(LEVEL, np.maximum(counts - 1, 1)) * values.sem().fillna(0)
    gap = values.mean() - bound
    is_above = (gap - reach).round(DECIMALS) > 0
    is_below = (gap + reach).round(DECIMALS) <= 0
    return is_above.astype("boolean").where(is_above | is_below)


def takes_places(values: pd.DataFrame, name: str, first: int, last: int) -> bool | None:
    """Whether a method is within these places, highest first. Exact ties share their places."""
    if name not in values:
        return None
    gaps = values.drop(columns=name).sub(values[name], axis=0)
    is_ahead, is_behind = exceeds(gaps), exceeds(-gaps)
    # Its place at best and at worst, with the unclear gaps for it and against it.
    best, worst = 1 + is_ahead.sum(), values.shape[1] - is_behind.sum()
    ties = (~is_ahead & ~is_behind).sum()
    if best > last or worst < first:
        return False
    return True if best + ties >= first and worst - ties <= last else None


def at_least(count: int, answers: pd.Series) -> bool | None:
    if answers.sum() >= count:
        return True
    return None if answers.fillna(True).sum() >= count else False


def all_of(answers: pd.Series | list[bool | None]) -> bool | None:
    return at_least(len(answers), pd.Series(answers, dtype="boolean"))
