"""All the tables of a study. Each is always made, if only with its header."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd

from annobench.config.experiments import Description
from annobench.evaluate.claims.verdicts import claims_table
from annobench.evaluate.maca.tables import maca_tables
from annobench.evaluate.ranks import rank_methods
from annobench.evaluate.wilcoxon import wilcoxon_tests
from annobench.experiments.task import TaskSet, read_summary
from annobench.runner.rows import read_rows
from annobench.statistics.cells import CellSummaries
from annobench.statistics.certainty import certainty_tables
from annobench.statistics.scores import score_runs

Tables = dict[str, pd.DataFrame]


def make_tables(manifest: dict[str, Any], outdir: Path) -> Tables:
    rows = [row for path in manifest["rows"] for row in read_rows(outdir / path)]
    task_sets = [TaskSet.read(outdir / folder) for folder in manifest["tasks"]]
    summaries = [
        order | read_summary(outdir / folder) for folder, order in manifest["datasets"].items()
    ]
    cells = CellSummaries()
    tables = score_runs(rows, manifest["methods"], outdir, cells)
    tables |= certainty_tables(tables["scores"], cells, manifest.get("budget", {}))
    tables |= _descriptions(task_sets)
    tables["datasets"] = _datasets(summaries)
    tables["notes"] = _notes(summaries, task_sets)
    tables |= maca_tables(tables, manifest, summaries, outdir)
    tables["ranks"] = rank_methods(tables["scores"], tables["types"])
    tables["wilcoxon"] = wilcoxon_tests(tables["scores"])
    tables["claims"] = claims_table(tables)
    return tables


def _descriptions(task_sets: list[TaskSet]) -> Tables:
    tables = {}
    for name in get_args(Description):
        rows = [
            {"experiment": task_set.experiment, "dataset": task_set.source} | row
            for task_set in task_sets
            for row in task_set.descriptions.get(name, [])
        ]
        tables[name] = pd.DataFrame(rows, columns=None if rows else ["experiment", "dataset"])
    return tables


def _datasets(summaries: list[dict[str, Any]]) -> pd.DataFrame:
    columns = ["name", "section", "catalogue", "cells", "genes", "types", "credit", "unavailable"]
    table = pd.DataFrame([summary.get("spec", {}) | summary for summary in summaries])
    return table.reindex(columns=columns).rename(columns={"name": "dataset"})


def _notes(summaries: list[dict[str, Any]], task_sets: list[TaskSet]) -> pd.DataFrame:
    notes = [(summary["name"], note) for summary in summaries for note in summary.get("notes", [])]
    notes += [(task_set.source, note) for task_set in task_sets for note in task_set.notes]
    return pd.DataFrame(notes, columns=["dataset", "note"]).drop_duplicates()
