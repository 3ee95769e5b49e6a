"""Tables for a paper: methods x datasets, as CSV, Markdown and LaTeX."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from annobench.bench.config.experiments import design_of
from annobench.bench.report.league_table import LEAST_PAIRS, kinds_table, league_table
from annobench.support.naming import file_name
from annobench.tables import write_table

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"} | {"[": "{[}"}


def write_exports(
    tables: Mapping[str, pd.DataFrame], study: Mapping[str, Any], folder: Path
) -> None:
    """For each metric of each experiment that is no stress test: the mean ± its standard error."""
    by_method = tables["intervals"].set_index("method")
    overall = dict(list(by_method.groupby(["experiment", "metric"])["value"]))
    for (experiment, metric), rows in tables["by_dataset"].groupby(["experiment", "metric"]):
        design = design_of(study["experiments"][experiment]["kind"])
        if design.realism or design.uses_markers:
            if (means := overall.get((experiment, metric))) is None:
                continue
            stem = folder / file_name("", f"{experiment}-{metric}".replace("_", "-"))
            _write(_wide(rows, means), stem)
    if tables["standings"]["pairs"].ge(LEAST_PAIRS).any():
        write_league_tables(tables["standings"], folder)


def write_league_tables(standings: pd.DataFrame, folder: Path) -> None:
    _write(league_table(standings), folder / "league")
    if standings["kind"].notna().any():
        _write(kinds_table(standings), folder / "league-by-kind")


def _wide(rows: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    texts = [
        f"{value:.3f}" + (f" ± {error:.3f}" if pd.notna(error) else "")
        for value, error in zip(rows["value"], rows["error"], strict=True)
    ]
    table = rows.assign(text=texts).pivot(index="method", columns="dataset", values="text")
    table = table.reindex(index=means.index, columns=rows["dataset"].unique()).fillna("")
    if table.shape[1] > 1:
        table.insert(table.shape[1], "Mean", means.map("{:.3f}".format), allow_duplicates=True)
    return table.reset_index(names="Method", allow_duplicates=True)


def _write(table: pd.DataFrame, stem: Path) -> None:
    write_table(table, stem.with_suffix(".csv"))
    lines = [[" ".join(text.split()) for text in row] for row in [table.columns, *table.to_numpy()]]
    markdown = [[re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", text) for text in row] for row in lines]
    markdown.insert(1, ["---", *["--:"] * (table.shape[1] - 1)])
    text = "".join(f"| {' | '.join(row)} |\n" for row in markdown)
    stem.with_suffix(".md").write_text(text, "utf-8")
    head, *body = (
        " & ".join(text.translate(str.maketrans(_LATEX)) for text in row) + r" \\" for row in lines
    )
    start = rf"\begin{{tabular}}{{l{'r' * (table.shape[1] - 1)}}}"
    latex = [start, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""]
    stem.with_suffix(".tex").write_text("\n".join(latex), "utf-8")
