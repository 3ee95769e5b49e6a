"""A figure for each experiment that the numbered figures leave out, or show only in part."""

from collections.abc import Iterator

import pandas as pd

from annobench.naming import digest, slug
from annobench.report.comparison import HEADINGS, comparison
from annobench.report.costs import fresh_rows
from annobench.report.figure import Drawing, Results
from annobench.report.rare_unknown import cut_type_rows, type_rows, unknown_rows
from annobench.report.selection import PAPER_SIZES, all_runs, paper_runs
from annobench.report.series import level_rows
from annobench.report.sheet import Row, sheet
from annobench.report.style import short


def other_experiments(results: Results) -> Iterator[Drawing]:
    for experiment in results.scores["experiment"].unique():
        runs = all_runs(results, experiment)
        if runs.empty or runs["kind"].iloc[0] == "markers" or _is_shown(results, experiment, runs):
            continue
        name, title = _file_name(experiment), f"Experiment: {short(experiment, 60)}"
        if rows := list(_rows(results, experiment, runs)):
            yield from sheet(results, name, title, rows)
        else:
            yield from comparison(results, name, title, {"by dataset": runs}, "all")


def _is_shown(results: Results, experiment: str, runs: pd.DataFrame) -> bool:
    if experiment in HEADINGS:
        return runs["variant"].isna().all()
    fits_its_figure = {
        "unknown": runs["level"].isin(["1", "2"]),
        "scaling": runs["launch"] == "fresh",
        "variable_genes": runs["variant"].notna(),
    }
    if experiment in fits_its_figure and not fits_its_figure[experiment].all():
        return False
    return experiment in PAPER_SIZES and len(paper_runs(results, experiment)) == len(runs)


def _file_name(experiment: str) -> str:
    """Distinct for distinct experiments, also where a file system ignores letter case."""
    safe = slug(experiment).lower()
    return f"experiment-{safe}" + ("" if safe == experiment else f"-{digest(experiment)[:6]}")


def _rows(results: Results, experiment: str, runs: pd.DataFrame) -> Iterator[Row]:
    kind = runs["kind"].iloc[0]
    if kind == "unknown":
        yield from unknown_rows(results, runs)
    elif kind == "rare":
        yield from cut_type_rows(results, runs)
    elif experiment.removesuffix("_apart") == "rare_types":
        yield from type_rows(results, runs, "Accuracy on each type")
    elif runs["variant"].notna().any() or (kind != "folds" and runs["level"].notna().any()):
        yield from level_rows(results, runs)
        yield from fresh_rows(results, runs)
