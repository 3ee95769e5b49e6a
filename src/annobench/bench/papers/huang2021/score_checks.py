"""Checks on methods' overall scores. Each says whether it holds, and what was measured."""

from collections.abc import Iterator, Sequence

import pandas as pd

from annobench.bench.evaluate.findings import NotRunError
from annobench.bench.papers.huang2021.selection import Data, Selection, select, stopped_by_us
from annobench.bench.papers.huang2021.wilcoxon import signed_rank_test
from annobench.bench.statistics.runs import (
    DECIMALS,
    PAPER_METRICS,
    by_dataset,
    by_method,
)

Measured = tuple[bool, str]
WORDS = {
    "score": "score",
    "accuracy": "accuracy",
    "ari": "ARI",
    "v_measure": "V-measure",
    "unseen_rejected": "share of the missing type rejected",
    "method_s": "the method's own seconds",
    "peak_mb": "peak MB",
}


class UndecidedError(Exception):
    def __init__(self, waits_for: str, measured: str = "") -> None:
        self.waits_for, self.measured = waits_for, measured


def named(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.assign(method=runs["name"])


def _means(runs: pd.DataFrame, metric: str = "score") -> pd.Series:
    return by_method(named(runs), metric).sort_values(ascending=False, kind="stable")


def listed(values: pd.Series, style: str = ".3f") -> str:
    return ", ".join(f"{name} {value:{style}}" for name, value in values.items())


def _parts(runs: pd.DataFrame, each: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    """The runs as one, or split by `level` or `dataset`; with words that say which."""
    if each:
        yield from ((f" at {name}", part) for name, part in runs.groupby(each, sort=False))
    else:
        yield "", runs


def _all(parts: list[Measured]) -> Measured:
    return all(holds for holds, _ in parts), ". ".join(words for _, words in parts)


def _sides(runs: pd.DataFrame, start: pd.Series, end: pd.Series) -> pd.Series:
    """What each method's score loses from one set of runs to another."""
    if not (start.any() and end.any()):
        raise NotRunError("One side of the comparison did not run")
    return (_means(runs[start]) - _means(runs[end])).round(DECIMALS)


def _placed(values: pd.Series, expected: dict[str, list[int]]) -> bool:
    """Highest first. Methods that tie exactly share all of their places."""
    best, worst = (values.rank(method=end, ascending=False) for end in ("min", "max"))
    return all(
        name in values and best[name] <= max(span) and worst[name] >= min(span)
        for name, span in expected.items()
    )


def places(
    chosen: Selection,
    expected: dict[str, list[int]],
    metrics: Sequence[str] = ("score",),
    each: str | None = None,
) -> Measured:
    """Each method of `expected` has its place, or one within its [best, worst]."""
    parts: list[Measured] = []
    for where, runs in _parts(chosen.runs, each):
        for metric in metrics:
            means = _means(runs, metric)
            parts.append((_placed(means, expected), f"By {WORDS[metric]}{where}: {listed(means)}"))
    return _all(parts)


def above(
    chosen: Selection, metrics: list[str], threshold: float, each: str, count: int | None = None
) -> Measured:
    """All methods, or `count` of them, pass the threshold on every metric and in every part."""
    parts = [_means(runs, metric) for _, runs in _parts(chosen.runs, each) for metric in metrics]
    lowest = pd.concat(parts, axis=1).min(axis=1)
    words = " or ".join(WORDS[metric] for metric in metrics)
    holds = (lowest > threshold).sum() >= (count or len(lowest))
    return holds, f"Lowest {words} at any {each}: {listed(lowest)}"


def near(chosen: Selection, metric: str, value: float, within: float) -> Measured:
    means = _means(chosen.runs, metric)
    return ((means - value).abs() <= within).all(), f"Mean {WORDS[metric]}: {listed(means)}"


def above_average(chosen: Selection, these: list[str]) -> Measured:
    parts: list[Measured] = []
    for metric in PAPER_METRICS:
        means = _means(chosen.runs, metric)
        own, average = means.filter(these), round(means.mean(), DECIMALS)
        words = f"Mean {WORDS[metric]}: {listed(own)}, all {average:.3f}"
        parts.append(((own > average).all(), words))
    return _all(parts)


def ahead(
    chosen: Selection, first: str, second: str, metric: str = "score", or_tied: bool = False
) -> Measured:
    parts: list[Measured] = []
    for where, runs in _parts(chosen.runs, "level"):
        means = _means(runs, metric).reindex([first, second])
        holds = means[first] > means[second] or (or_tied and means[first] == means[second])
        parts.append((holds, f"Mean {WORDS[metric]}{where}: {listed(means.dropna())}"))
    return _all(parts)


def beats(chosen: Selection, leader: str, count: int, alpha: float) -> Measured:
    """By the paper's uncorrected Wilcoxon tests, on each of its metrics."""
    if leader not in set(chosen.runs["name"]):
        raise NotRunError(f"{leader} did not run")
    wins = {}
    for metric in PAPER_METRICS:
        values = by_dataset(named(chosen.runs), metric)
        own = values.pop(leader)
        tests = [signed_rank_test((own - values[other]).to_numpy()) for other in values]
        wins[WORDS[metric]] = sum(p_value < alpha and lead > 0 for p_value, lead in tests)
    beaten = listed(pd.Series(wins), "d")
    return min(wins.values()) >= count, f"Methods that {leader} beats at P < {alpha}: {beaten}"


def fails(chosen: Selection, each: str, expected: bool = True) -> Measured:
    """In every part more than half of the runs fail; or, if not `expected`, in none."""
    parts: list[Measured] = []
    for where, runs in _parts(chosen.runs, each):
        words = f"{runs['name'].iloc[0]} failed {runs['failed'].sum()} of {len(runs)} runs{where}"
        parts.append(((runs["failed"].mean() > 0.5) == expected, words))
    return _all(parts)


def loses(
    chosen: Selection,
    by: str,
    start: str,
    end: str,
    more_than: float = -1,
    at_most: float = 1,
    expected: dict[str, list[int]] | None = None,
) -> Measured:
    """Bounds or places for the score lost between two levels, or two patterns of datasets."""
    column = chosen.runs[by].str
    lost = _sides(chosen.runs, column.fullmatch(start), column.fullmatch(end))
    lost = lost.sort_values(ascending=False)
    holds = ((lost > more_than) & (lost <= at_most)).all() and _placed(lost, expected or {})
    return holds, f"Score lost from {start} to {end}: {listed(lost)}".replace(".*", "")


def disturbed(chosen: Selection, these: list[str], margin: float, steady: int) -> Measured:
    """The scores of `these` range over more than the margin, and those of `steady` others don't."""
    means = pd.concat([_means(runs) for _, runs in _parts(chosen.runs, "level")], axis=1)
    ranges = (means.max(axis=1) - means.min(axis=1)).sort_values(ascending=False)
    others = ranges.drop(these, errors="ignore")
    holds = (ranges.filter(these) > margin).all() and (others <= margin).sum() >= steady
    return holds, f"Range of the score over the levels: {listed(ranges)}"


def hardest(chosen: Selection, dataset: str) -> Measured:
    means = by_dataset(chosen.runs, "score").mean(axis=1).sort_values()
    if dataset not in means:
        raise NotRunError(f"No run on {dataset}")
    return means.idxmin() == dataset, f"Mean score of all methods: {listed(means)}"


def helps_few(chosen: Selection, baseline: str, margin: float) -> Measured:
    """Under half gain, against the same methods and pairs in the experiment `baseline`."""
    pairs, names = (list(chosen.runs[column].unique()) for column in ("dataset", "name"))
    before = select(chosen.tables, Data(experiment=baseline, paper=pairs), names)
    runs = pd.concat(
        [chosen.runs[chosen.runs["dataset"].isin(before.runs["dataset"])], before.runs]
    )
    gains = _sides(runs, runs["experiment"] != baseline, runs["experiment"] == baseline)
    words = f"Score gained: {listed(gains.sort_values(ascending=False))}"
    if shortfalls := before.shortfalls + stopped_by_us(before.runs):
        raise UndecidedError(f"in {baseline}, {shortfalls[0]}", words)
    return (gains > margin).mean() < 0.5, words
