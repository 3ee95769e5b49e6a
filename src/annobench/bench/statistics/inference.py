"""Intervals, paired tests and ranks with ties, for each experiment and metric."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from annobench.bench.statistics.comparisons import compare
from annobench.bench.statistics.estimate import estimate
from annobench.bench.statistics.randomness import seed_effects
from annobench.bench.statistics.runs import condition
from annobench.bench.statistics.tallies import CellSummaries
from annobench.bench.statistics.units import distinct_cells, sample_of

TEST = "paired t-test, Benjamini-Hochberg"
COLUMNS = {
    "intervals": [
        *("experiment", "metric", "method", "value", "low", "high", "rank", "seed_sd"),
        *("resampled", "failed", "runs"),
    ],
    "comparisons": [
        *("experiment", "metric", "method", "other", "difference", "low", "high", "p_value"),
        *("p_adjusted", "p_holm", "result", "needs", "rank", "other_rank", "test", "resampled"),
    ],
    "by_dataset": [
        *("experiment", "dataset", "metric", "method", "value", "error", "low", "high"),
        *("seed_sd", "resampled"),
    ],
}


@dataclass(frozen=True)
class Evidence:
    """What the statistics know besides the scores."""

    cells: CellSummaries
    reruns: pd.DataFrame = field(default_factory=pd.DataFrame)
    # A pair -> the piece of evidence that it shares with its other direction.
    pieces: Mapping[str, str] = field(default_factory=dict)


def infer(runs: pd.DataFrame, evidence: Evidence) -> dict[str, pd.DataFrame]:
    """The tables of COLUMNS, from `tested_runs`."""
    parts: dict[Any, list] = defaultdict(list)
    for _, own in runs.groupby("experiment", sort=False):
        for name, table in _infer(own.assign(level=condition(own)), evidence):
            parts[name] += [table] * bool(len(table))
    return {
        name: pd.concat(parts[name], ignore_index=True)[columns]
        if parts[name]
        else pd.DataFrame(columns=columns)
        for name, columns in COLUMNS.items()
    }


def _infer(runs: pd.DataFrame, evidence: Evidence) -> Iterator[tuple[str, pd.DataFrame]]:
    by_dataset = dict(list(runs.groupby("dataset", sort=False)))
    samples = {name: sample_of(own, evidence.cells) for name, own in by_dataset.items()}
    sizes = {name: distinct_cells(own) for name, own in by_dataset.items()}
    counts = runs.groupby("method", sort=False)["failed"].agg(failed="sum", runs="size")
    methods = counts.index
    for metric in evidence.cells.tested(runs["kind"].iloc[0]):
        datasets = {
            name: (sample, seed_effects(by_dataset[name], evidence.reruns, metric.name))
            for name, sample in samples.items()
            if sample and len(sample.values.get(metric.name, pd.DataFrame()).dropna(how="all")) > 1
        }
        if not datasets:
            continue
        about = {"experiment": runs["experiment"].iloc[0], "metric": metric.name}
        for name, one in datasets.items():
            alone = estimate({name: one}, metric, methods, {})
            found = pd.DataFrame(alone.interval(metric.is_share, sizes[name]), index=methods)
            yield (
                "by_dataset",
                found.assign(**about, dataset=name, resampled=alone.resampled).reset_index(),
            )
        scores, n_cells = estimate(datasets, metric, methods, evidence.pieces), sum(sizes.values())
        about["resampled"] = scores.resampled
        pairs = compare(scores, metric, methods, n_cells)
        is_beaten = pairs["result"] == ("higher" if metric.lower_is_better else "lower")
        rank = 1 + is_beaten.groupby(pairs["method"]).sum().reindex(methods, fill_value=0)
        intervals = counts.assign(**scores.interval(metric.is_share, n_cells), rank=rank, **about)
        order = {"ascending": metric.lower_is_better, "kind": "stable"}
        yield "intervals", intervals.reset_index().sort_values("value", **order)
        ranks = {"rank": pairs["method"].map(rank), "other_rank": pairs["other"].map(rank)}
        yield "comparisons", pairs.assign(**ranks, test=TEST, **about)
