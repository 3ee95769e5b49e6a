"""The top of the report: which method to use, and the command that applies it."""

import shlex
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annobench.report.results import Results

_QUESTIONS = {
    "best": "Best",
    "tied": "Tied with the best",
    "rare_types": "Best for rare types",
    "budget": "Best within the budget",
}
_SHOWN = {
    "question": "Question",
    "method": "Method",
    "accuracy": "Accuracy",
    "interval": "95% interval",
    "macro_f1": "Macro F1",
    "rare_f1": "F1, rare types",
    "seconds": "Longest run (s)",
    "memory_mb": "Memory (MB)",
    "failed": "Failed runs",
}


@dataclass(frozen=True)
class Answer:
    best: dict[str, Any]
    tied: int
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
    rows = rows.assign(interval=intervals, question=rows["question"].map(_QUESTIONS))
    others = rows[~rows["question"].isin([_QUESTIONS["best"], _QUESTIONS["tied"]])]
    return Answer(
        best,
        tied=int((rows["question"] == _QUESTIONS["tied"]).sum()),
        table=rows[rows["method"].notna()][list(_SHOWN)].rename(columns=_SHOWN),
        notes=list(others["question"] + ": " + others["note"]),
        command=_command(results, best),
    )


def _command(results: Results, best: dict[str, Any]) -> str:
    """The reference is named by its dataset, so that it is cut and relabelled as in the study."""
    runs = results.rows("scores", best["experiment"])
    runs = runs[runs["simulator"].isna()].sort_values("reference_cells", ascending=False)
    source = runs["dataset"].iloc[0]
    is_pair = source in results.study["pairs"]
    reference = results.study["pairs"][source]["reference"] if is_pair else source
    words = ["annobench", "annotate"]
    if configfiles := results.study["configfiles"]:
        words += ["--configfile", *configfiles]
    for option, name in (("--method", best["method"]), ("--reference", reference)):
        words += [f"{option}={name}"] if name.startswith("-") else [option, name]
    return shlex.join([*words, "--query", "sample.h5ad", "--out", "labels.csv"])
