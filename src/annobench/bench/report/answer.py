"""The top of the report: which method to use, and the commands that apply it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annobench.bench.report.results import Results
from annobench.bench.statistics.means import experiment_scores

_QUESTIONS = {
    "best": "Best",
    "tied": "Tied with the best",
    "undecided": "Undecided",
    "unknown_types": "Best with unknown types",
    "rare_types": "Best for rare types",
    "budget": "Best within the budget",
}
_SHOWN = {
    "question": "Question",
    "method": "Method",
    "accuracy": "Accuracy",
    "interval": "95% interval",
    "points": "Points behind",
    "needs": "Deciding would take",
    "macro_f1": "Macro F1",
    "rare_f1": "F1, rare types",
    "open_set": "Open-set score",
    "seconds": "Longest run (s)",
    "memory_mb": "Memory (MB)",
    "failed": "Failed runs",
}


@dataclass(frozen=True)
class Lead:
    """How the best method stands on one question. The lists hold the others, best first."""

    low: float
    high: float
    resampled: str
    beaten: list[str]
    tied: list[str]
    undecided: list[str]


@dataclass(frozen=True)
class Answer:
    best: dict[str, Any]
    these: Lead
    new: Lead | None  # None if the study has too few donors or datasets to say
    by_default: pd.Series  # each method's accuracy in its default mode, best first; or empty
    own: list[dict[str, Any]]  # how each of the user's methods compares with the best
    table: pd.DataFrame
    notes: list[str]
    commands: dict[str, str]  # by the reference that each uses


def answer(results: Results) -> Answer | None:
    """None if the study has no real data."""
    rows = results.table("recommendation")
    if rows.empty:
        return None
    best = rows.iloc[0].to_dict()
    runs = results.tested_runs(best["experiment"]).query("implementation != 'control'")
    intervals, pairs = (
        results.rows(name, best["experiment"]).query("metric == 'accuracy'").set_index("method")
        for name in ("intervals", "comparisons")
    )
    intervals = intervals[intervals.index.isin(runs["method"])]
    rivals = intervals.drop(best["method"])[["value"]].join(pairs[pairs["other"] == best["method"]])
    others = rows[~rows["question"].isin(["best", "tied", "undecided"])]
    return Answer(
        best,
        these=_lead(intervals.loc[best["method"]], rivals),
        new=_lead(intervals.loc[best["method"]], rivals, "new_")
        if intervals["new_resampled"].notna().any()
        else None,
        by_default=_by_default(results, runs),
        own=rivals[rivals.index.isin(results.own_methods)].reset_index().to_dict("records"),
        table=_table(rows),
        notes=[f"{_QUESTIONS[row.question]}: {row.note}" for row in others.itertuples()],
        commands=_commands(results, best),
    )


def _lead(best: pd.Series, rivals: pd.DataFrame, prefix: str = "") -> Lead:
    result = rivals[f"{prefix}result"]
    return Lead(
        *(best[prefix + column] for column in ("low", "high", "resampled")),
        *(list(result.index[result == name]) for name in ("lower", "tied", "undecided")),
    )


def _by_default(results: Results, runs: pd.DataFrame) -> pd.Series:
    """Empty where it changes no method's score."""
    metric = results.metrics.get("default_accuracy")
    if not metric or runs[metric.name].fillna(runs["accuracy"]).equals(runs["accuracy"]):
        return pd.Series()
    scores = experiment_scores(runs, metric, results.evidence)
    return scores.dropna().sort_values(ascending=False, kind="stable")


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["method"].notna()]
    rows = rows.assign(
        interval=[f"{low:.3f} to {high:.3f}" for low, high in rows[["low", "high"]].to_numpy()],
        question=rows["question"].map(_QUESTIONS),
        points=(100 * rows["gap"].astype(float)).round(1),
        needs=rows["needs"].where(rows["question"] == "undecided"),
        failed=rows["failed"].where(rows["failed"] > 0),
    )
    return rows[list(_SHOWN)].dropna(axis="columns", how="all").rename(columns=_SHOWN)


def _commands(results: Results, best: dict[str, Any]) -> dict[str, str]:
    """One for each reference that is the user's own file, since each suits only its own tissue.

    A reference is named by its dataset, so that it is cut and relabelled as in the study.
    """
    if best["method"] not in results.study["methods"]:  # it is a setting of a sweep
        return {}
    runs, pairs = results.rows("scores", best["experiment"]), results.study["pairs"]
    sources = results.study["datasets"].values()
    own = {source["name"] for source in sources if source.get("spec", {}).get("path")}
    tested = list(runs.loc[runs["simulator"].isna(), "dataset"].unique())
    named = [pairs[name]["reference"] if name in pairs else name for name in tested]
    if results.experiments[best["experiment"]].pools_the_others:
        named = [tested]
    references = [[one] if isinstance(one, str) else one for one in named]
    return {
        " and ".join(names): _command(results.study["configfiles"], best["method"], names)
        for names in references
        if own.issuperset(names)
    }


def _command(configfiles: Sequence[str], method: str, references: Sequence[str]) -> str:
    words = ["annobench", "annotate", *(["--configfile", *configfiles] if configfiles else [])]
    for option, name in [("--method", method), *(("--reference", one) for one in references)]:
        words += [f"{option}={name}"] if name.startswith("-") else [option, name]
    return shlex.join([*words, "--query", "sample.h5ad", "--out", "labels.csv"])
