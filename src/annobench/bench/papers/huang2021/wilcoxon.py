"""Figure 1's tests: two-sided paired Wilcoxon tests over datasets."""

from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from annobench.bench.papers.huang2021.panels import panels
from annobench.bench.statistics.corrections import holm
from annobench.bench.statistics.runs import DECIMALS, PAPER_METRICS, by_dataset, comparable_runs

COLUMNS = [
    *("panel", "experiment", "metric", "method", "other"),
    *("datasets", "p_value", "p_holm", "higher"),
]
LEAST_DATASETS = 6  # with fewer, no result can reach P < 0.05


def wilcoxon_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """Each pair appears both ways round, and counts once in Holm's correction."""
    runs, members, rows = comparable_runs(scores), panels(scores), []
    for experiment, metric in product(("intra", "inter"), PAPER_METRICS):
        values = by_dataset(runs[runs["experiment"] == experiment], metric)
        for panel, methods in members.items():
            family = {"panel": panel, "experiment": experiment, "metric": metric}
            rows += [family | row for row in paired_tests(values.filter(methods))]
    return pd.DataFrame(rows, columns=COLUMNS)


def paired_tests(values: pd.DataFrame) -> list[dict[str, Any]]:
    """Between the columns of a table of datasets x methods."""
    columns = {method: values[method].to_numpy(float) for method in values}
    pairs = list(combinations(columns, 2))
    tests = [signed_rank_test(columns[one] - columns[other]) for one, other in pairs]
    corrected = holm(np.array([p_value for p_value, _ in tests]))
    rows = []
    for (one, other), (p_value, lead), p_holm in zip(pairs, tests, corrected, strict=True):
        shared = {"datasets": len(values), "p_value": p_value, "p_holm": p_holm}
        rows.append({"method": one, "other": other, "higher": lead > 0} | shared)
        rows.append({"method": other, "other": one, "higher": lead < 0} | shared)
    return rows


def signed_rank_test(differences: np.ndarray) -> tuple[float, float]:
    """The exact P, and the sum of signed ranks. Zeros are dropped, as in R.

    SciPy is exact with ties only by enumerating signs, which is too slow for thousands of pairs.
    """
    unequal = differences[np.abs(differences.round(DECIMALS)) > 0].round(DECIMALS)
    ranks = (2 * rankdata(np.abs(unequal))).astype(int)  # doubled, since ties give halves
    above, below = ranks[unequal > 0].sum(), ranks[unequal < 0].sum()
    lead = float(above - below) / 2
    if len(differences) < LEAST_DATASETS:
        return np.nan, lead
    return min(1, 2 * _null_cdf(tuple(sorted(ranks)))[min(above, below)]), lead


@cache
def _null_cdf(ranks: tuple[int, ...]) -> np.ndarray:
    chances = np.zeros(sum(ranks) + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return chances.cumsum()
