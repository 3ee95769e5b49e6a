"""An experiment's mean scores on one metric, with every source of their error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit

from annobench.bench.metrics import Metric
from annobench.bench.statistics.runs import DECIMALS
from annobench.bench.statistics.units import Sample, worst

ALPHA = 0.05
SEVERAL_DATASETS = 3
UNIT_NAMES = {"groups": "donors or batches", "seeds": "simulation seeds"}


@dataclass(frozen=True)
class Estimate:
    """Strata weigh equally. Each is units x methods; the seeds' arrays have one row a source."""

    strata: list[np.ndarray]
    units: dict[str, int]  # how many of each kind
    seed_variances: np.ndarray
    seed_degrees: np.ndarray
    seed_sd: np.ndarray  # of one run

    @property
    def resampled(self) -> str:
        return " and ".join(f"{n:,} {UNIT_NAMES.get(unit, unit)}" for unit, n in self.units.items())

    def differences(self, one: np.ndarray, other: np.ndarray) -> "Estimate":
        """Units are paired. Two methods' seeds are not."""
        variances, degrees = (
            np.vstack([array[:, one], array[:, other]])
            for array in (self.seed_variances, self.seed_degrees)
        )
        strata = [values[:, one] - values[:, other] for values in self.strata]
        return Estimate(strata, self.units, variances, degrees, self.seed_sd[one])

    def mean_with_error(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By column: the mean, its standard error, and Welch's degrees of freedom."""
        mean = np.mean([values.mean(axis=0) for values in self.strata], axis=0).round(DECIMALS)
        own = np.array([[max(len(values) - 1, 1)] * len(mean) for values in self.strata])
        between = np.array([values.var(axis=0) for values in self.strata]) / own
        between += np.finfo(float).eps ** 2  # so that equal values have degrees too
        variances = np.vstack([between / len(self.strata) ** 2, self.seed_variances])
        degrees, total = np.vstack([own, self.seed_degrees]), variances.sum(axis=0)
        # Welch's figure is too high when a source with few degrees is small by chance.
        is_source = self.seed_variances > 0
        of_seeds = np.where(is_source, self.seed_degrees, 0).sum(axis=0)
        most = np.where(is_source.any(axis=0), 2 * of_seeds, np.inf)
        return (
            mean,
            np.sqrt(total),
            np.minimum(total**2 / (variances**2 / degrees).sum(axis=0), most),
        )

    def interval(self, is_share: bool, n_cells: int) -> dict[str, np.ndarray]:
        """Student's. For a share it is on the logit scale, where scores near 1 are less skewed."""
        mean, error, degrees = self.mean_with_error()
        reach = stats.t.isf(ALPHA / 2, degrees) * error
        found = {"value": mean, "error": error, "seed_sd": self.seed_sd}
        if not is_share:
            return found | {"low": mean - reach, "high": mean + reach}
        inside = mean.clip(1e-9, 1 - 1e-9)
        reach = reach / (inside * (1 - inside))
        # Units can agree by chance, so it is never narrower than Wilson's interval on the cells.
        weight = stats.norm.isf(ALPHA / 2) ** 2 / n_cells
        centre = (mean + weight / 2) / (1 + weight)
        half = np.sqrt(weight * inside * (1 - inside) + weight**2 / 4) / (1 + weight)
        return found | {
            "low": np.minimum(expit(logit(inside) - reach), centre - half).clip(0, 1),
            "high": np.maximum(expit(logit(inside) + reach), centre + half).clip(0, 1),
        }


def estimate(
    datasets: Mapping[str, tuple[Sample, pd.DataFrame]],
    metric: Metric,
    methods: Sequence[str],
    evidence: Mapping[str, str],
) -> Estimate:
    """From each dataset's sample and seed effects. Datasets of one `evidence` are one unit."""
    strata, effects, units = [], [], dict[str, int]()
    for sample, seeds in datasets.values():
        values = sample.values[metric.name].dropna(how="all")
        seeds = seeds.reindex(methods).assign(shared=sample.shares_runs)
        values = values.reindex(columns=methods).fillna(worst(values.mean(), metric))
        strata.append(values.to_numpy(float) + seeds["shift"].fillna(0).to_numpy(float))
        effects.append(seeds)
        units[sample.unit] = units.get(sample.unit, 0) + sample.size
    pieces = pd.Series([evidence.get(name, name) for name in datasets])
    if pieces.nunique() >= SEVERAL_DATASETS:
        means = pd.DataFrame([values.mean(axis=0) for values in strata]).groupby(pieces).mean()
        strata, units = [means.to_numpy()], {"datasets": len(means)}
        effects = [seeds.assign(shared=False) for seeds in effects]

    def stacked(column: str) -> np.ndarray:
        return np.array([seeds[column].to_numpy(float) for seeds in effects])

    # Where each unit has runs of its own, the spread between units holds that of the seeds.
    is_fixed = stacked("fixed") == 1
    weights = np.where(is_fixed, 1 / len(effects), stacked("shared") / len(effects) ** 2)
    variances = np.where(weights > 0, stacked("variance") * weights, 0)
    spread = np.sqrt(np.ma.masked_invalid(stacked("sd") ** 2).mean(axis=0).filled(np.nan))
    return Estimate(strata, units, variances, np.nan_to_num(stacked("degrees"), nan=1), spread)
