"""Paired tests between methods: which is ahead, which are tied, and what would settle the rest."""

import numpy as np
import pandas as pd
from scipy import stats

from annobench.bench.metrics import Metric
from annobench.bench.statistics.corrections import holm
from annobench.bench.statistics.estimate import ALPHA, UNIT_NAMES, Estimate, reach_of

TIE = 0.01
_GROWTHS = np.array([1.25, 1.5, 2, 3, 4, 6, 8, 12, 20, 30, 50, 100])


def compare(scores: Estimate, metric: Metric, methods: pd.Index) -> pd.DataFrame:
    """Each pair appears both ways round, and counts once in the corrections."""
    one, other = np.triu_indices(len(methods), k=1)
    gaps = scores.differences(one, other)
    mean, n_cells, (error, degrees) = gaps.mean, gaps.n_cells, gaps.error()
    if metric.is_share:
        # The least error that cells allow: that of two methods which differ in one direction only.
        least = np.maximum(np.abs(mean), 2 / n_cells)
        error = np.maximum(error, np.sqrt(least * (1 - least).clip(0) / n_cells))
    p_value, reach = 2 * stats.t.sf(np.abs(mean) / error, degrees), reach_of(error, degrees)
    adjusted = np.full(len(mean), np.nan)
    adjusted[~np.isnan(p_value)] = stats.false_discovery_control(p_value[~np.isnan(p_value)])
    is_tied, is_apart = np.abs(mean) + reach < TIE, adjusted < ALPHA
    shared = {
        "p_value": p_value,
        "p_adjusted": adjusted,
        "p_holm": holm(p_value),
        "needs": np.where(is_tied | is_apart, "", _needs(gaps, mean, error, degrees)),
    }
    bound = 1 if metric.is_share else np.inf
    sides = [
        {
            "method": methods[first],
            "other": methods[second],
            "difference": lead,
            "low": (lead - reach).clip(min=-bound),
            "high": (lead + reach).clip(max=bound),
            "result": np.select(
                [is_tied, ~is_apart, lead > 0], ["tied", "undecided", "higher"], "lower"
            ),
        }
        for first, second, lead in ((one, other, mean), (other, one, 0 - mean))
    ]
    return pd.concat([pd.DataFrame(side | shared) for side in sides], ignore_index=True)


def ranks_of(pairs: pd.DataFrame, metric: Metric, methods: pd.Index) -> pd.Series:
    """One plus the number of methods that `compare` shows to be better."""
    is_beaten = pairs["result"] == ("higher" if metric.lower_is_better else "lower")
    return 1 + is_beaten.groupby(pairs["method"]).sum().reindex(methods, fill_value=0)


def _needs(gaps: Estimate, mean: np.ndarray, error: np.ndarray, degrees: np.ndarray) -> list[str]:
    """How much more data would decide, if the gap and the spread stayed as they are."""
    unit = min(gaps.units, key=gaps.units.__getitem__)
    size, name = gaps.units[unit], UNIT_NAMES.get(unit, unit)
    growths = _GROWTHS[:, None]
    reaches = reach_of(error / np.sqrt(growths), (degrees + 1) * growths - 1)
    decides = reaches < np.maximum(np.abs(mean), TIE - np.abs(mean))
    of_seeds = gaps.seed_variances.sum(axis=0)
    return [
        "more runs of the random method (`reruns`)"
        if not seeds < total / 2
        else f"about {np.ceil(size * _GROWTHS[enough.argmax()]):,.0f} {name}"
        if enough.any()
        else f"over {size * _GROWTHS[-1]:,.0f} {name}"
        for enough, seeds, total in zip(decides.T, of_seeds, error**2, strict=True)
    ]
