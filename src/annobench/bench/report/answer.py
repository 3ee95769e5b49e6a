"""The top of the report: which method to use, and the command that applies it."""

import shlex
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annobench.bench.report.results import Results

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
class Answer:
    best: dict[str, Any]
    tied: list[str]
    undecided: list[str]
    table: pd.DataFrame
    notes: list[str]
    command: str


def answer(results: Results) -> Answer | None:
    """None if the study has no real data."""
    rows = results.table("recommendation")
    if rows.empty:
        return None
    best = rows.iloc[0].to_dict()
    intervals = [
        f"{low:.3f} to {high:.3f}" if pd.notna(low) else ""
        for low, high in zip(rows["low"], rows["high"], strict=True)
    ]
    methods = rows.groupby("question")["method"].agg(list)
    others = rows[~rows["question"].isin(["best", "tied", "undecided"])]
    subjects = others["question"].map(_QUESTIONS)
    rows = rows.assign(
        interval=intervals,
        question=rows["question"].map(_QUESTIONS),
        points=(100 * rows["gap"].astype(float)).round(1),
    )
    table = rows[rows["method"].notna()][list(_SHOWN)].dropna(axis="columns", how="all")
    return Answer(
        best,
        tied=methods.get("tied", []),
        undecided=methods.get("undecided", []),
        table=table.rename(columns=_SHOWN),
        notes=list(subjects + ": " + others["note"]),
        command=_command(results, best),
    )


def _command(results: Results, best: dict[str, Any]) -> str:
    """Empty unless the reference is the user's own file, and the method no setting of a sweep.

    The reference is named by its dataset, so that it is cut and relabelled as in the study.
    """
    runs = results.rows("scores", best["experiment"])
    runs = runs[runs["simulator"].isna()].sort_values("reference_cells", ascending=False)
    pairs, sources = results.study["pairs"], results.study["datasets"].values()
    own = {source["name"] for source in sources if source.get("spec", {}).get("path")}
    source, design = runs["dataset"].iloc[0], results.experiments[best["experiment"]]
    named = pairs[source]["reference"] if source in pairs else source
    references = [named] if isinstance(named, str) else named
    if design.pools_the_others:
        references = list(runs["dataset"].unique())
    if not own.issuperset(references) or best["method"] not in results.study["methods"]:
        return ""
    words = ["annobench", "annotate"]
    if configfiles := results.study["configfiles"]:
        words += ["--configfile", *configfiles]
    for option, name in [
        ("--method", best["method"]),
        *(("--reference", one) for one in references),
    ]:
        words += [f"{option}={name}"] if name.startswith("-") else [option, name]
    return shlex.join([*words, "--query", "sample.h5ad", "--out", "labels.csv"])
