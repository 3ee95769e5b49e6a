"""A method's own randomness, from the reruns of a few of its tasks with other seeds."""

import numpy as np
import pandas as pd

from annobench.bench.statistics.runs import RUN


def seed_effects(runs: pd.DataFrame, reruns: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each method of one dataset's `tested_runs`, what its reruns say of its mean score.

    `shift` moves the mean to take the reruns in. `variance` is the seeds' part of its variance,
    with its `degrees` of freedom; it is missing for a random method that was not run again.
    """
    again = {}
    if len(reruns):
        mine = reruns[reruns["dataset"].isin(runs["dataset"][:1])]
        again = {
            key: own.astype(float).fillna(0).to_numpy() for key, own in mine.groupby(RUN)[metric]
        }
    rows = {}
    for method, own in runs[runs["status"] == "ok"].groupby("method", sort=False):
        draws = [
            np.append(first, again.get(key, []))
            for key, first in zip(own["key"], own[metric].astype(float).fillna(0), strict=True)
        ]
        degrees = sum(len(one) - 1 for one in draws)
        squares = sum(((one - one.mean()) ** 2).sum() for one in draws)
        is_random = own["random"].eq(True).any()
        spread = squares / degrees if degrees else np.nan if is_random else 0
        share = sum(1 / len(one) for one in draws) / len(draws) ** 2
        # A seed that the config fixes is shared by all first runs, so its luck never averages out.
        is_fixed = own["fixed_seed"].eq(True).any() and len(draws) > 1
        rows[method] = {
            "shift": np.mean([one.mean() - one[0] for one in draws]),
            "variance": spread if is_fixed else spread * share,
            "degrees": max(degrees, 1),
            "sd": np.sqrt(spread),
            "fixed": own["fixed_seed"].eq(True).any(),
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    unfinished = {"shift": 0.0, "variance": 0.0, "degrees": 1, "sd": np.nan, "fixed": False}
    for method in runs["method"].unique():
        if method not in rows:
            table = pd.concat([table, pd.DataFrame(unfinished, index=[method])])
    return table
