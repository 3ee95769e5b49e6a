"""The report: one HTML file that holds its own figures, style and script."""

import json
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from annobench.bench.report import provenance
from annobench.bench.report.answer import answer
from annobench.bench.report.problems import problems, status_counts
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import counted
from annobench.bench.statistics.runs import attempted, by_method, comparable_runs
from annobench.project import PACKAGE
from annobench.support.figure_style import METRIC_NAMES, RC

_SCORED = ("accuracy", "macro_f1", "ari")
_THREE_PLACES = ("Open-set score", "Calibration error", "SD between seeds", "F1, rare types")
_PIXELS_PER_INCH = 135  # on the page, so that the figures' small type can be read


@dataclass(frozen=True)
class ScoreTable:
    experiment: str
    heading: str
    table: pd.DataFrame


def render_page(results: Results, folder: Path) -> str:
    """`folder` holds the figures."""
    figures = json.loads((folder / "figures.json").read_bytes())
    templates = Environment(
        loader=FileSystemLoader([Path(__file__).parent, PACKAGE / "support"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"shown": _shown, "counted": counted}
    templates.tests["missing"] = pd.isna
    scores = results.scores
    failures = problems(scores)
    return templates.get_template("templates/page.html").render(
        # Named here, where the workflow looks for the files that a stage depends on.
        style="page.css",
        script="templates/page.js",
        scores=scores,
        answer=answer(results),
        counts=status_counts(scores),
        experiments=_experiments(scores),
        score_tables=[*_score_tables(results), *_unranked_tables(scores)],
        figures={entry["name"]: entry | _image(folder, entry["name"]) for entry in figures},
        claims=results.table("claims").fillna("").to_dict("records") if results.papers else [],
        papers=results.papers,
        failures=failures.to_dict("records"),
        notes=results.table("notes"),
        facts=provenance.facts(results),
        methods=provenance.methods(results),
        datasets=provenance.datasets(results),
        hashes=results.study["file_hashes"],
        config=provenance.config(results),
        citations=provenance.citations(results),
    )


def _shown(value: Any, column: str) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return value
    if column in METRIC_NAMES.values() or column in _THREE_PLACES:
        return f"{value:.3f}"
    return f"{value:,.0f}" if value >= 100 or value % 1 == 0 else f"{value:.3g}"


def _experiments(scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, runs in scores.groupby("experiment", sort=False):
        posed = attempted(runs)
        rows.append(
            {
                "Experiment": name,
                "Data": ", ".join(runs["dataset"].unique()),
                "Methods": posed["method"].nunique(),
                "Runs": len(runs),
                "Not ok": (runs["status"] != "ok").sum(),
            }
        )
    return pd.DataFrame(rows)


def _score_tables(results: Results) -> list[ScoreTable]:
    """With the means that the intervals are about, so that the two agree."""
    tables, titles = [], {name: metric.title for name, metric in results.metrics.items()}
    for name, runs in comparable_runs(results.scores).groupby("experiment", sort=False):
        methods, finished = runs.groupby("method"), runs[runs["status"] == "ok"].groupby("method")
        tested = results.rows("intervals", str(name)).set_index("method")
        columns = {"Kind": methods["implementation"].first()}
        columns |= {titles[metric]: by_method(runs, metric) for metric in _SCORED}
        for metric, rows in tested.groupby("metric", sort=False):
            columns[titles[metric]] = rows["value"]
        columns |= {
            "SD between seeds": tested.query("metric == 'accuracy' and seed_sd > 0")["seed_sd"],
            "Calibration error": finished["calibration_error"].mean(),
            "Unassigned": finished["unassigned"].mean(),
            "Time (s)": finished["method_s"].median(),
            "Memory (MB)": finished["peak_mb"].max(),
            "Runs": methods.size(),
            "Failed": methods["failed"].sum(),
        }
        table = pd.DataFrame(columns).dropna(axis="columns", how="all")
        table = table.sort_values("Accuracy", ascending=False, kind="stable")
        tables.append(ScoreTable(str(name), str(name), table.rename_axis("Method").reset_index()))
    return tables


def _unranked_tables(scores: pd.DataFrame) -> list[ScoreTable]:
    """Marker methods and sweeps, whose settings can't be averaged: a row for each setting."""
    runs = attempted(scores)
    runs = runs[~runs["experiment"].isin(comparable_runs(scores)["experiment"])]
    tables = []
    for name, own in runs.groupby("experiment", sort=False):
        keys = [key for key in ("method", "dataset", "markers", "variant") if own[key].count()]
        settings = own.fillna(dict.fromkeys(keys, "")).groupby(keys, sort=False)
        table = settings[["accuracy", "ari", "nmi", "unassigned"]].mean()
        table = table.rename(columns=METRIC_NAMES).rename_axis(index=str.capitalize)
        table["Time (s)"] = settings["method_s"].median()
        table["Runs"] = settings.size()
        table["Failed"] = settings.size() - settings["ari"].count()
        heading = f"{name} (means of the runs that finished)"
        tables.append(ScoreTable(name, heading, table.reset_index()))
    return tables


def _image(folder: Path, name: str) -> dict[str, Any]:
    png = (folder / f"{name}.png").read_bytes()
    pixels = int.from_bytes(png[16:20])  # the width, in a PNG's header
    width = round(pixels / RC["savefig.dpi"] * _PIXELS_PER_INCH)
    return {"png": b64encode(png).decode(), "width": width}
