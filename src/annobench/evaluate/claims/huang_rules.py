"""The rules that huang.yaml names. Each says whether its check holds, and what was measured.

In the YAML, `data` and `methods` (by default all ten) choose the runs that a rule is given.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd

from annobench.evaluate.claims.findings import NotRunError, Result, Tables
from annobench.evaluate.claims.selection import Data, Selection, select, stopped_by_us
from annobench.evaluate.panels import TOOLS
from annobench.evaluate.ranks import mean_cost
from annobench.evaluate.runs import (
    DECIMALS,
    PAPER_METRICS,
    RUN,
    TASK,
    by_dataset,
    by_method,
    runs_by_type,
)
from annobench.evaluate.wilcoxon import signed_rank_test

Measured = tuple[bool | None, str]
_WORDS = {
    "score": "score",
    "accuracy": "accuracy",
    "ari": "ARI",
    "v_measure": "V-measure",
    "unseen_rejected": "share of the missing type rejected",
    "wall_s": "seconds",
    "peak_mb": "peak MB",
}


def _named(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.assign(method=runs["name"])


def _means(runs: pd.DataFrame, metric: str = "score") -> pd.Series:
    return by_method(_named(runs), metric).sort_values(ascending=False, kind="stable")


def _listed(values: pd.Series, style: str = ".3f") -> str:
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
            parts.append(
                (_placed(means, expected), f"By {_WORDS[metric]}{where}: {_listed(means)}")
            )
    return _all(parts)


def above(
    chosen: Selection, metrics: list[str], threshold: float, each: str, count: int | None = None
) -> Measured:
    """All methods, or `count` of them, pass the threshold on every metric and in every part."""
    parts = [_means(runs, metric) for _, runs in _parts(chosen.runs, each) for metric in metrics]
    lowest = pd.concat(parts, axis=1).min(axis=1)
    words = " or ".join(_WORDS[metric] for metric in metrics)
    holds = (lowest > threshold).sum() >= (count or len(lowest))
    return holds, f"Lowest {words} at any {each}: {_listed(lowest)}"


def near(chosen: Selection, metric: str, value: float, within: float) -> Measured:
    means = _means(chosen.runs, metric)
    return ((means - value).abs() <= within).all(), f"Mean {_WORDS[metric]}: {_listed(means)}"


def above_average(chosen: Selection, these: list[str]) -> Measured:
    parts: list[Measured] = []
    for metric in PAPER_METRICS:
        means = _means(chosen.runs, metric)
        own, average = means.filter(these), round(means.mean(), DECIMALS)
        words = f"Mean {_WORDS[metric]}: {_listed(own)}, all {average:.3f}"
        parts.append(((own > average).all(), words))
    return _all(parts)


def ahead(
    chosen: Selection, first: str, second: str, metric: str = "score", or_tied: bool = False
) -> Measured:
    parts: list[Measured] = []
    for where, runs in _parts(chosen.runs, "level"):
        means = _means(runs, metric).reindex([first, second])
        holds = means[first] > means[second] or (or_tied and means[first] == means[second])
        parts.append((holds, f"Mean {_WORDS[metric]}{where}: {_listed(means.dropna())}"))
    return _all(parts)


def beats(chosen: Selection, leader: str, count: int, alpha: float) -> Measured:
    """By the paper's uncorrected Wilcoxon tests, on each of its metrics."""
    if leader not in set(chosen.runs["name"]):
        raise NotRunError(f"{leader} did not run")
    wins = {}
    for metric in PAPER_METRICS:
        values = by_dataset(_named(chosen.runs), metric)
        own = values.pop(leader)
        tests = [signed_rank_test((own - values[other]).to_numpy()) for other in values]
        wins[_WORDS[metric]] = sum(p_value < alpha and lead > 0 for p_value, lead in tests)
    listed = _listed(pd.Series(wins), "d")
    return min(wins.values()) >= count, f"Methods that {leader} beats at P < {alpha}: {listed}"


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
    return holds, f"Score lost from {start} to {end}: {_listed(lost)}".replace(".*", "")


def disturbed(chosen: Selection, these: list[str], margin: float, steady: int) -> Measured:
    """The scores of `these` range over more than the margin, and those of `steady` others don't."""
    means = pd.concat([_means(runs) for _, runs in _parts(chosen.runs, "level")], axis=1)
    ranges = (means.max(axis=1) - means.min(axis=1)).sort_values(ascending=False)
    others = ranges.drop(these, errors="ignore")
    holds = (ranges.filter(these) > margin).all() and (others <= margin).sum() >= steady
    return holds, f"Range of the score over the levels: {_listed(ranges)}"


def hardest(chosen: Selection, dataset: str) -> Measured:
    means = by_dataset(chosen.runs, "score").mean(axis=1).sort_values()
    if dataset not in means:
        raise NotRunError(f"No run on {dataset}")
    return means.idxmin() == dataset, f"Mean score of all methods: {_listed(means)}"


def helps_few(chosen: Selection, baseline: str, margin: float, at_most: int) -> Measured:
    """Against the same methods and pairs in the experiment `baseline`."""
    pairs, names = (list(chosen.runs[column].unique()) for column in ("dataset", "name"))
    before = select(chosen.tables, Data(experiment=baseline, paper=pairs), names)
    runs = pd.concat(
        [chosen.runs[chosen.runs["dataset"].isin(before.runs["dataset"])], before.runs]
    )
    gains = _sides(runs, runs["experiment"] != baseline, runs["experiment"] == baseline)
    words = f"Score gained: {_listed(gains.sort_values(ascending=False))}"
    if shortfalls := before.shortfalls + stopped_by_us(before.runs):
        return None, f"{words}. Undecided: in {baseline}, {'; '.join(shortfalls)}"
    return (gains > margin).sum() <= at_most, words


def _by_size(chosen: Selection, cells: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Accuracy as types x methods: for types of more than `cells` on average, and the rest."""
    rows = runs_by_type(chosen.runs, chosen.tables["types"])
    accuracy = rows.groupby(["type", "name"])["accuracy"].mean().unstack()
    large = rows.groupby("type")["cells"].mean() > cells
    if large.all() or not large.any():
        raise NotRunError(f"No finished run has types on both sides of {cells} cells")
    return accuracy[large], accuracy[~large]


def large_types_above(chosen: Selection, cells: int, threshold: float) -> Measured:
    lowest = _by_size(chosen, cells)[0].min()
    words = f"Lowest accuracy on a type of more than {cells} cells: {_listed(lowest)}"
    return (lowest > threshold).all(), words


def small_types_drop(chosen: Selection, cells: int, these: list[str], margin: float) -> Measured:
    """Just `these` lose more than the margin."""
    large, small = _by_size(chosen, cells)
    lost = (large.mean() - small.mean()).sort_values(ascending=False)
    words = f"Accuracy lost on types of {cells} cells or fewer: {_listed(lost)}"
    return set(lost.index[lost > margin]) == set(these), words


def confuses(chosen: Selection, kinds: dict[str, str], share: float) -> Measured:
    """Each method gives that share of one kind of cell the other's name. Kinds are patterns."""
    counts = chosen.runs[[*RUN, "name"]].merge(chosen.tables["confusion"], on=RUN)
    truth, label = (
        [counts[column].astype(str).str.contains(kind, case=False) for kind in kinds.values()]
        for column in ("truth", "label")
    )
    what = " and ".join(kinds)
    if not all(rows.any() for rows in truth):
        raise NotRunError(f"No finished run has both {what}")
    shares = [
        (counts["cells"] * called)[true].groupby(counts["name"]).sum()
        / counts["cells"][true].groupby(counts["name"]).sum()
        for true, called in zip(truth, label[::-1], strict=True)
    ]
    worse = pd.concat(shares, axis=1).max(axis=1).reindex(chosen.runs["name"].unique())
    return (worse >= share).all(), f"Share confused between {what}: {_listed(worse)}"


def cheapest(chosen: Selection, these: list[str], column: str, least_sizes: int) -> Measured:
    """On the fresh launches of the tasks that every method finished."""
    runs = chosen.runs[chosen.runs["launch"] == "fresh"]
    runs = runs[~runs.groupby(TASK)["failed"].transform("any")]
    if (sizes := runs["level"].nunique()) < least_sizes:
        return None, f"Undecided: all finished fresh runs at {sizes} sizes, not {least_sizes}"
    costs = mean_cost(_named(runs), column).sort_values()
    words = f"Geometric mean of {_WORDS[column]} over {sizes} sizes: {_listed(costs, ',.1f')}"
    return set(costs.index[: len(these)]) == set(these), words


def costs_about(
    chosen: Selection, cells: int, column: str, value: float, factor: float
) -> Measured:
    runs = chosen.runs[(chosen.runs["launch"] == "fresh") & ~chosen.runs["failed"]]
    runs = runs[runs["simulated_cells"] == cells]
    if runs.empty:
        return None, f"Undecided: no fresh run finished at {cells:,} cells"
    costs = mean_cost(_named(runs), column)
    words = f"At {cells:,} cells, {_WORDS[column]}: {_listed(costs, ',.0f')}"
    return costs.between(value / factor, value * factor).all(), words


def _rule(measure: Callable[..., Measured]) -> Callable[..., Result]:
    def rule(
        tables: Tables, data: dict[str, Any], methods: list[str] | None = None, **arguments: Any
    ) -> Result:
        chosen = select(tables, Data(**data), methods or list(TOOLS.values()))
        holds, measured = measure(chosen, **arguments)
        # The rules on cost leave out unfinished runs themselves.
        limited = [] if measure in (cheapest, costs_about) else stopped_by_us(chosen.runs)
        if shortfalls := chosen.shortfalls + limited:
            return Result(None, f"{measured}. Undecided: {'; '.join(shortfalls)}", chosen.basis)
        return Result(None if holds is None else bool(holds), measured, chosen.basis)

    return rule


RULES = {
    measure.__name__: _rule(measure)
    for measure in (
        *(places, above, near, above_average, ahead, beats, fails, loses, disturbed, hardest),
        *(helps_few, large_types_above, small_types_drop, confuses, cheapest, costs_about),
    )
}
