"""Methods of known accuracy, with donors and seeds that differ. As a script, it prints rates."""

import numpy as np
import pandas as pd
import pytest
from made_up import cells, guessed, run, scores
from scipy import stats

from annobench.bench.metrics.labels import score
from annobench.bench.statistics.inference import Evidence, infer
from annobench.bench.statistics.runs import tested_runs as runs_to_test
from annobench.bench.statistics.tallies import CellSummaries

ACCURACY = {"better": 0.95, "one": 0.8, "twin": 0.8}
SHARES = {"A": 0.6, "B": 0.37, "C": 0.03}
# On the probit scale. Alone, the first puts 95% of donors between 64% and 92% for a method of 80%.
DONOR_SD, METHOD_BY_DONOR_SD, SEED_SD = 0.25, 0.1, 0.15
RERUNS = 3
CASES = {"donors": (4, False), "seeds": (0, True), "both": (4, True), "neither": (0, False)}


def draw(rng, donors, is_random, draws):
    """For each method, its labels under each seed; with the truth and the donors."""
    group = np.repeat(range(donors or 1), rng.integers(200, 800, donors or 1))
    truth = rng.choice(np.array([*SHARES], dtype=object), len(group), p=[*SHARES.values()])
    spread = np.array(
        [DONOR_SD * bool(donors), METHOD_BY_DONOR_SD * bool(donors), SEED_SD * is_random]
    )
    ease, labels = rng.normal(0, spread[0], donors or 1), {}
    for method, accuracy in ACCURACY.items():
        centre = stats.norm.ppf(accuracy) * np.sqrt(1 + (spread**2).sum())
        own, cell_seed = rng.normal(centre + ease, spread[1]), rng.integers(2**31)
        labels[method] = [
            # A cell that is hard under one seed is hard under the next.
            guessed(truth, stats.norm.cdf(own + luck)[group], np.random.default_rng(cell_seed))
            for luck in rng.normal(0, spread[2], draws)
        ]
    return truth, group, labels


def study(rng, donors, is_random):
    truth, group, labels = draw(rng, donors, is_random, 1 + RERUNS * is_random)
    summaries, rows, reruns = CellSummaries(), [], []
    for method, (first, *again) in labels.items():
        rows.append(run(method, 0, query_cells=len(group), random=is_random, **score(truth, first)))
        summaries.add(rows[-1], cells(truth, first, group=group))
        reruns += [rows[-1] | score(truth, one) for one in again]
    return infer(runs_to_test(scores(rows)), Evidence(summaries, pd.DataFrame(reruns)))


def true_macro_f1(donors, is_random, samples):
    """That of an average sample or donor, under an average seed."""
    rng = np.random.default_rng(1)
    drawn = (draw(rng, min(donors, 1), is_random, 1) for _ in range(samples))
    found = [
        {name: score(truth, one[0])["macro_f1"] for name, one in labels.items()}
        for truth, _, labels in drawn
    ]
    return pd.DataFrame(found).mean()


def rates(case, studies):
    rng = np.random.default_rng(0)
    tables = [study(rng, *CASES[case]) for _ in range(studies)]
    intervals, pairs = (
        pd.concat([one[name] for one in tables]) for name in ("intervals", "comparisons")
    )
    truths = {"accuracy": ACCURACY, "macro_f1": true_macro_f1(*CASES[case], 5 * studies)}
    found = {}
    for metric, rows in intervals.groupby("metric"):
        truth = rows["method"].map(truths[metric])
        results = pairs[(pairs["metric"] == metric) & (pairs["other"] == "one")].set_index(
            "method"
        )["result"]
        found[metric] = {
            "covered": ((rows["low"] <= truth) & (truth <= rows["high"])).mean(),
            "equal called different": results["twin"].isin(["higher", "lower"]).mean(),
            "better found": (results["better"] == "higher").mean(),
        }
    return pd.DataFrame(found)


@pytest.mark.parametrize("case", CASES)
def test_intervals_cover_and_equal_methods_are_seldom_called_different(case):
    found = rates(case, studies=80)
    assert found.loc["covered"].between(0.9, 0.995).all()
    # Of 80 studies, a true rate of 5% gives up to 8 by chance.
    assert (found.loc["equal called different"] <= 0.1).all()
    assert found.loc["better found", "accuracy"] > 0.6


if __name__ == "__main__":
    for name in CASES:
        print(name, rates(name, studies=400).round(3), sep="\n", flush=True)
