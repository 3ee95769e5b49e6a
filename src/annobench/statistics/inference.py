"""Intervals, paired tests and ranks with ties, from an experiment's independent units."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit

from annobench.statistics.cells import CellSummaries
from annobench.statistics.corrections import holm
from annobench.statistics.runs import DECIMALS
from annobench.statistics.units import METRICS, Sample, distinct_cells, samples

ALPHA = 0.05
TEST = "paired t-test, Benjamini-Hochberg"
INTERVALS = [
    *("experiment", "metric", "method", "value", "low", "high", "rank"),
    *("resampled", "failed", "runs"),
]
COMPARISONS = [
    *("experiment", "metric", "method", "other", "difference", "low", "high"),
    *("p_value", "p_adjusted", "p_holm", "result", "rank", "other_rank", "test", "resampled"),
]
_UNITS = {"groups": "donors or batches", "seeds": "simulation seeds"}


def infer(runs: pd.DataFrame, cells: CellSummaries) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables `intervals` and `comparisons`, for each experiment of these comparable runs."""
    found = [
        pair for _, own in runs.groupby("experiment", sort=False) for pair in _infer(own, cells)
    ]
    if not found:
        return pd.DataFrame(columns=INTERVALS), pd.DataFrame(columns=COMPARISONS)
    intervals, comparisons = zip(*found, strict=True)
    return (
        pd.concat(intervals, ignore_index=True)[INTERVALS],
        pd.concat(comparisons, ignore_index=True)[COMPARISONS],
    )


def _infer(runs: pd.DataFrame, cells: CellSummaries) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    if not (strata := samples(runs, cells)):
        return
    counts = runs.groupby("method", sort=False)["failed"].agg(failed="sum", runs="size")
    methods, n_cells = counts.index, distinct_cells(runs)
    for metric in METRICS:
        values = [
            sample.values[metric].reindex(columns=methods).fillna(0).to_numpy(float)
            for sample in strata
        ]
        about = {
            "experiment": runs["experiment"].iloc[0],
            "metric": metric,
            "resampled": _described(strata),
        }
        pairs = _compare(values, methods, n_cells)
        beaten = (pairs["result"] == "lower").groupby(pairs["method"]).sum()
        rank = 1 + beaten.reindex(methods, fill_value=0)
        intervals = counts.assign(**_intervals(values, n_cells), rank=rank, **about).reset_index()
        ranks = {"rank": pairs["method"].map(rank), "other_rank": pairs["other"].map(rank)}
        yield (
            intervals.sort_values("value", ascending=False, kind="stable"),
            pairs.assign(**ranks, test=TEST, **about),
        )


def _described(strata: list[Sample]) -> str:
    sizes = pd.Series([sample.size for sample in strata], [sample.unit for sample in strata])
    totals = sizes.groupby(level=0, sort=False).sum()
    return " and ".join(f"{size:,} {_UNITS.get(unit, unit)}" for unit, size in totals.items())


def _mean_with_error(strata: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By column: the mean of the strata's means, its standard error, and Welch's degrees."""
    mean = np.mean([values.mean(axis=0) for values in strata], axis=0).round(DECIMALS)
    degrees = np.array([[max(len(values) - 1, 1)] for values in strata])
    variances = np.array([values.var(axis=0) for values in strata]) / degrees / len(strata) ** 2
    variances += np.finfo(float).eps ** 2  # so that equal values have degrees too
    total = variances.sum(axis=0)
    return mean, np.sqrt(total), total**2 / (variances**2 / degrees).sum(axis=0)


def _intervals(strata: list[np.ndarray], n_cells: int) -> dict[str, np.ndarray]:
    """Student's interval on the logit scale, where scores near 1 are less skewed."""
    mean, error, degrees = _mean_with_error(strata)
    inside = mean.clip(1e-9, 1 - 1e-9)
    reach = stats.t.isf(ALPHA / 2, degrees) * error / (inside * (1 - inside))
    # Units can agree by chance, so it is never narrower than Wilson's interval on the cells.
    weight = stats.norm.isf(ALPHA / 2) ** 2 / n_cells
    centre = (mean + weight / 2) / (1 + weight)
    half = np.sqrt(weight * inside * (1 - inside) + weight**2 / 4) / (1 + weight)
    return {
        "value": mean,
        "low": np.minimum(expit(logit(inside) - reach), centre - half).clip(0, 1),
        "high": np.maximum(expit(logit(inside) + reach), centre + half).clip(0, 1),
    }


def _compare(strata: list[np.ndarray], methods: pd.Index, n_cells: int) -> pd.DataFrame:
    """Each pair appears both ways round, and counts once in the corrections."""
    one, other = np.triu_indices(len(methods), k=1)
    mean, error, degrees = _mean_with_error(
        [values[:, one] - values[:, other] for values in strata]
    )
    # The least error that cells allow: that of two methods which differ in one direction only.
    error = np.maximum(error, np.sqrt(np.abs(mean) * (1 - np.abs(mean)) / n_cells))
    p_value = 2 * stats.t.sf(np.abs(mean) / error, degrees)
    reach, adjusted = (
        stats.t.isf(ALPHA / 2, degrees) * error,
        stats.false_discovery_control(p_value),
    )
    shared = {"p_value": p_value, "p_adjusted": adjusted, "p_holm": holm(p_value)}
    sides = [
        {
            "method": methods[first],
            "other": methods[second],
            "difference": lead,
            "low": (lead - reach).clip(min=-1),
            "high": (lead + reach).clip(max=1),
            "result": np.where(adjusted < ALPHA, np.where(lead > 0, "higher", "lower"), "tied"),
        }
        for first, second, lead in ((one, other, mean), (other, one, 0 - mean))
    ]
    return pd.concat([pd.DataFrame(side | shared) for side in sides], ignore_index=True)
