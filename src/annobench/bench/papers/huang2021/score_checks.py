"""Checks on methods' overall scores. Each says which of its clauses hold, and what was measured."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from annobench.bench.evaluate.findings import Holds, NotRunError
from annobench.bench.evaluate.noise import (
    all_of,
    at_least,
    by_unit,
    exceeds,
    means,
    takes_places,
    units,
)
from annobench.bench.papers.huang2021.selection import Data, Selection, select, stopped_by_us
from annobench.bench.papers.huang2021.wilcoxon import signed_rank_test
from annobench.bench.statistics.runs import PAPER_METRICS, by_dataset

Measured = tuple[Holds | Mapping[str, Holds], str]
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


def listed(values: pd.Series, style: str = "z.3f") -> str:
    return ", ".join(f"{name} {value:{style}}" for name, value in values.items())


def _parts(runs: pd.DataFrame, each: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    """The runs as one, or split by `level` or `dataset`; with words that say which."""
    if each:
        yield from ((f" at {name}", part) for name, part in runs.groupby(each, sort=False))
    else:
        yield "", runs


def clauses(answers: pd.Series, words: str) -> dict[str, Holds]:
    """One for each method: its name, then these words."""
    return {f"{name} {words}": all_of([answer]) for name, answer in answers.items()}


def in_all(parts: list[pd.Series]) -> pd.Series:
    """For each method, whether it holds in every part."""
    table = pd.concat(parts, axis=1)
    return pd.Series({name: all_of(row) for name, row in table.iterrows()}, dtype="boolean")


def _placed(values: pd.DataFrame, expected: dict[str, list[int]]) -> pd.Series:
    answers = {
        name: takes_places(values, name, span[0], span[-1]) for name, span in expected.items()
    }
    return pd.Series(answers, dtype="boolean")


def _place_clauses(answers: pd.Series, expected: dict[str, list[int]]) -> dict[str, Holds]:
    return {
        f"{name} takes place {' to '.join(map(str, span))}": all_of([answers[name]])
        for name, span in expected.items()
    }


def _losses(runs: pd.DataFrame, start: pd.Series, end: pd.Series) -> pd.DataFrame:
    """What each method's score loses from one set of runs to another, unit by unit if they pair."""
    if not (start.any() and end.any()):
        raise NotRunError("One side of the comparison did not run")
    before, after = by_unit(runs[start]), by_unit(runs[end])
    is_paired = len(before.index.intersection(after.index)) > 0
    return (before if is_paired else before.mean()) - after


def places(
    chosen: Selection,
    expected: dict[str, list[int]],
    metrics: Sequence[str] = ("score",),
    each: str | None = None,
) -> Measured:
    """Each method of `expected` has its place, or one within its [best, worst]."""
    answers, words = [], []
    for where, runs in _parts(chosen.runs, each):
        for metric in metrics:
            values = by_unit(runs, metric)
            answers.append(_placed(values, expected))
            words.append(f"By {WORDS[metric]}{where}: {listed(means(values))}")
    return _place_clauses(in_all(answers), expected), ". ".join(words)


def above(
    chosen: Selection, metrics: list[str], threshold: float, each: str, count: int | None = None
) -> Measured:
    """All methods, or `count` of them, pass the threshold on every metric and in every part."""
    parts = [by_unit(runs, metric) for _, runs in _parts(chosen.runs, each) for metric in metrics]
    passes = in_all([exceeds(values, threshold) for values in parts])
    lowest = pd.concat(map(means, parts), axis=1).min(axis=1)
    words = " or ".join(WORDS[metric] for metric in metrics)
    holds = at_least(count, passes) if count else clauses(passes, f"stays above {threshold}")
    return holds, f"Lowest {words} at any {each}: {listed(lowest)}"


def near(chosen: Selection, metric: str, value: float, within: float) -> Measured:
    found = means(by_unit(chosen.runs, metric))
    return bool(((found - value).abs() <= within).all()), f"Mean {WORDS[metric]}: {listed(found)}"


def above_average(chosen: Selection, these: list[str]) -> Measured:
    answers, words = [], []
    for metric in PAPER_METRICS:
        values = by_unit(chosen.runs, metric)
        average = values.mean(axis=1)
        answers.append(exceeds(values.reindex(columns=these).sub(average, axis=0)))
        own = listed(means(values).filter(these))
        words.append(f"Mean {WORDS[metric]}: {own}, all {average.mean():.3f}")
    return clauses(in_all(answers), "is above average on the rest"), ". ".join(words)


def ahead(
    chosen: Selection, first: str, second: str, metric: str = "score", margin: float = 0
) -> Measured:
    """At every level, the first leads the second by more than the margin."""
    answers, words = [], []
    for where, runs in _parts(chosen.runs, "level" if chosen.runs["level"].nunique() > 1 else None):
        values = by_unit(runs, metric).reindex(columns=[first, second])
        answers.append(exceeds(values[[first]].sub(values[second], axis=0), margin)[first])
        words.append(f"Mean {WORDS[metric]}{where}: {listed(values.mean().dropna())}")
    return all_of(answers), ". ".join(words)


def beats(chosen: Selection, leader: str, count: int, alpha: float) -> Measured:
    """By the paper's uncorrected Wilcoxon tests, on each of its metrics.

    It fails only where the leader is behind beyond the noise: a test without power refutes nothing.
    """
    if leader not in set(chosen.runs["name"]):
        raise NotRunError(f"{leader} did not run")
    wins, answers = {}, []
    for metric in PAPER_METRICS:
        values = by_dataset(named(chosen.runs), metric)
        leads = -values.drop(columns=leader).sub(values[leader], axis=0)
        tests = [signed_rank_test(leads[other].to_numpy()) for other in leads]
        is_beaten = [bool(p_value < alpha and lead > 0) for p_value, lead in tests]
        wins[WORDS[metric]] = sum(is_beaten)
        unclear = exceeds(leads).mask(lambda is_ahead: is_ahead.fillna(False))
        answers.append(at_least(count, unclear.mask(pd.Series(is_beaten, leads.columns), True)))
    beaten = listed(pd.Series(wins), "d")
    return all_of(answers), f"Methods that {leader} beats at P < {alpha}: {beaten}"


def fails(chosen: Selection, each: str, expected: bool = True) -> Measured:
    """In every part more than half of the runs fail; or, if not `expected`, in none."""
    answers, words = [], []
    for where, runs in _parts(chosen.runs, each):
        share = runs["failed"].mean()
        answers.append(None if share == 0.5 else bool(share > 0.5) == expected)
        words.append(
            f"{runs['name'].iloc[0]} failed {runs['failed'].sum()} of {len(runs)} runs{where}"
        )
    return all_of(answers), ". ".join(words)


def loses(
    chosen: Selection,
    by: str,
    start: str,
    end: str,
    more_than: float = 0,
    at_most: float | None = None,
    most: list[str] | None = None,
) -> Measured:
    """A bound on the score lost between two levels or patterns of datasets; or who loses `most`."""
    column = chosen.runs[by].str
    lost = _losses(chosen.runs, column.fullmatch(start), column.fullmatch(end))
    if most:
        leading = _placed(lost, {name: [1, len(most)] for name in most})
        holds = clauses(leading, f"is among the {len(most)} that lose most")
    elif at_most is None:
        holds = clauses(
            exceeds(lost, more_than), f"loses more than {more_than}" if more_than else "gets worse"
        )
    else:
        holds = clauses(~exceeds(lost, at_most), f"loses at most {at_most}")
    return holds, f"Score lost from {start} to {end}: {listed(means(lost))}".replace(".*", "")


def disturbed(chosen: Selection, these: list[str], margin: float, steady: int) -> Measured:
    """The scores of `these` range over more than the margin, and those of `steady` others don't."""
    levels = pd.concat([by_unit(runs) for _, runs in _parts(chosen.runs, "level")]).groupby("unit")
    ranges = levels.max() - levels.min()
    moves = exceeds(ranges, margin)
    holds = clauses(moves.reindex(these), "is disturbed")
    holds["Most others are steady"] = at_least(steady, ~moves.drop(these, errors="ignore"))
    return holds, f"Range of the score over the levels: {listed(means(ranges))}"


def hardest(chosen: Selection, dataset: str) -> Measured:
    scores = by_dataset(chosen.runs, "score").T
    if dataset not in scores:
        raise NotRunError(f"No run on {dataset}")
    words = f"Mean score of all methods: {listed(means(scores)[::-1])}"
    return takes_places(-scores, dataset, 1, 1), words


def helps_few(chosen: Selection, baseline: str, margin: float) -> Measured:
    """Under half gain, against the same methods and pairs in the experiment `baseline`."""
    pairs, names = (list(chosen.runs[column].unique()) for column in ("dataset", "name"))
    data = Data(experiment=baseline, paper=pairs)
    before = select(chosen.tables, data, names, chosen.on_packages)
    after = chosen.runs[chosen.runs["dataset"].isin(before.runs["dataset"])]
    runs = pd.concat([after, before.runs], ignore_index=True)
    runs["unit"] = runs["dataset"].map(dict(zip(after["dataset"], units(after), strict=True)))
    gains = _losses(runs, runs["experiment"] != baseline, runs["experiment"] == baseline)
    words = f"Score gained: {listed(means(gains))}"
    if shortfalls := before.shortfalls + stopped_by_us(before.runs):
        raise UndecidedError(f"in {baseline}, {shortfalls[0]}", words)
    return at_least(gains.shape[1] // 2 + 1, ~exceeds(gains, margin)), words
