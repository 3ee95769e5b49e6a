"""A method's own randomness, from the reruns of a few of its tasks with other seeds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.bench.statistics.runs import RUN
from annobench.bench.statistics.tallies import RunKey


@dataclass(frozen=True)
class SeedEffect:
    """What the choice of seeds does to one method's score on one dataset."""

    variance: float = 0
    degrees: int = 0
    sd: float = np.nan  # of one run; missing for a random method that was not run again
    is_fixed: bool = False  # the config fixes its seed, so all its runs share their luck


def rerun_scores(reruns: pd.DataFrame, metric: str) -> dict[RunKey, list[float]]:
    """A rerun that failed scores 0."""
    found = defaultdict(list)
    if len(reruns):
        keys = reruns[RUN].itertuples(index=False, name=None)
        for key, value in zip(keys, reruns[metric].astype(float).fillna(0), strict=True):
            found[key].append(value)
    return dict(found)


def seed_effects(runs: pd.DataFrame, again: Mapping[RunKey, list[float]]) -> dict[str, SeedEffect]:
    """By method, from one dataset's `tested_runs` with each one's score in `value`."""
    finished = runs[(runs["status"] == "ok") & runs["value"].notna()]
    columns = finished[["method", "key", "value", "random", "fixed_seed"]].to_numpy(object)
    effects = {}
    for method in dict.fromkeys(columns[:, 0]):
        _, keys, values, is_random, is_fixed = columns[columns[:, 0] == method].T
        draws = [[first, *again.get(key, [])] for key, first in zip(keys, values, strict=True)]
        if degrees := sum(len(one) - 1 for one in draws):
            spread = sum(np.var(one) * len(one) for one in draws if len(one) > 1) / degrees
            fixed = True in set(is_fixed)
            variance = spread if fixed else spread / len(draws)
            effects[method] = SeedEffect(variance, degrees, np.sqrt(spread), fixed)
        else:
            effects[method] = SeedEffect(sd=np.nan if True in set(is_random) else 0)
    return effects
