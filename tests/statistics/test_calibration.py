"""Methods of known accuracy, on donors that differ. Run as a script, it prints docs' rates."""

import numpy as np
import pandas as pd
import pytest
from made_up import cells, guessed, run, scores
from scipy import stats

from annobench.statistics.cells import CellSummaries
from annobench.statistics.inference import infer
from annobench.statistics.runs import comparable_runs

ACCURACY = {"better": 0.95, "one": 0.8, "twin": 0.8}
# On the probit scale. Alone, the first puts 95% of donors between 64% and 92% for a method of 80%.
DONOR_SD, METHOD_BY_DONOR_SD = 0.25, 0.1


def study(rng, donors):
    """With no donors, cells are alike and have no group."""
    group = np.repeat(range(donors or 1), rng.integers(200, 800, donors or 1))
    truth = rng.choice(np.array(list("ABC"), dtype=object), len(group))
    spread = np.array([DONOR_SD, METHOD_BY_DONOR_SD]) * bool(donors)
    ease, summaries, rows = rng.normal(0, spread[0], donors or 1), CellSummaries(), []
    for method, accuracy in ACCURACY.items():
        centre = stats.norm.ppf(accuracy) * np.sqrt(1 + (spread**2).sum())
        chance = stats.norm.cdf(rng.normal(centre + ease, spread[1]))[group]
        rows.append(run(method, accuracy, query_cells=len(group)))
        summaries.add(rows[-1], cells(truth, guessed(truth, chance, rng), group=group))
    return infer(comparable_runs(scores(rows)), summaries)


def rates(donors, studies):
    rng = np.random.default_rng(0)
    intervals, pairs = map(
        pd.concat, zip(*(study(rng, donors) for _ in range(studies)), strict=True)
    )
    # Types are equally common and errors even, so macro F1 has the same true value.
    truth = intervals["method"].map(ACCURACY)
    covered = (intervals["low"] <= truth) & (truth <= intervals["high"])
    results = pairs[(pairs["metric"] == "accuracy") & (pairs["other"] == "one")].set_index("method")
    return covered.groupby(intervals["metric"]).mean().to_dict() | {
        "equal are tied": (results.loc["twin", "result"] == "tied").mean(),
        "better is higher": (results.loc["better", "result"] == "higher").mean(),
    }


@pytest.mark.parametrize("donors", [4, 0])
def test_intervals_cover_and_ties_are_true(donors):
    found = rates(donors, studies=120)
    assert 0.91 < found["accuracy"] < 0.99
    assert 0.91 < found["macro_f1"] < 0.99
    assert found["equal are tied"] > 0.9
    assert found["better is higher"] > 0.8


if __name__ == "__main__":
    for count in (4, 3, 0):
        print(f"{count} donors:", rates(count, studies=1000))
