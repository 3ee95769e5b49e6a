"""All of the MACA paper's tables, and those of the Cell Ontology."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from annobench.evaluate.ontology import ontology_tables
from annobench.evaluate.stored_study import StoredStudy
from annobench.papers.maca2022 import from_cells
from annobench.papers.maca2022.runs import (
    CASE,
    dataset_table,
    default_runs,
    in_order_of_markers,
    main_runs,
    marker_runs,
    mean_by,
    once,
)
from annobench.papers.maca2022.table_1 import table_1
from annobench.tasks.task import MARKERS_FILE

Tables = dict[str, pd.DataFrame]


def maca_tables(tables: Tables, study: StoredStudy) -> Tables:
    manifest, summaries, outdir = study.manifest, study.summaries, study.outdir
    runs = marker_runs(tables["scores"], manifest["methods"], summaries)
    datasets = dataset_table(summaries, manifest["stands_in_for"])
    datasets = datasets[datasets["dataset"].isin(runs["dataset"])]
    compared = default_runs(main_runs(runs))
    confusion = compared[["experiment", "task", *CASE]].merge(tables["confusion"])
    confusion = (
        confusion.groupby([*CASE, "truth", "label"], sort=False)["cells"].sum().reset_index()
    )
    own_ids = {
        one["name"]: one.get("ontology_ids", {}) for one in summaries if one["section"] == "markers"
    }
    return {
        "maca_datasets": datasets,
        "maca_runs": runs.drop(columns="predictions"),
        "maca_table_1": table_1(runs, datasets),
        "maca_markers_expressed": _markers_expressed(tables["markers_expressed"], manifest, outdir),
        "maca_consensus": _consensus(runs),
        "maca_votes": from_cells.votes(main_runs(runs), outdir),
        "maca_time_memory": _time_and_memory(runs),
        "maca_svm": in_order_of_markers(_svm(study.analyses.get("svm", [])), summaries),
        "maca_confusion": confusion,
        "maca_resolution": from_cells.resolution(runs, datasets, outdir),
        "maca_composition": from_cells.composition(
            pd.concat([main_runs(runs), runs[runs["experiment"] == "composition"]]), outdir
        ),
        "maca_parts": mean_by(
            default_runs(runs[runs["experiment"] == "parts"]),
            CASE,
            ["ari", "nmi", "types", "method_s", "peak_mb"],
        ),
    } | ontology_tables(confusion, own_ids, manifest["ontology"])


def _markers_expressed(
    described: pd.DataFrame, manifest: dict[str, Any], outdir: Path
) -> pd.DataFrame:
    """With the types that have no marker in the data, which a task leaves out."""
    rows = []
    for folder, order in manifest["datasets"].items():
        path, name = outdir / folder / MARKERS_FILE, order["name"]
        if described.empty or not path.is_file():
            continue
        lists = json.loads(path.read_text())
        for dataset, own in described[described["task"] == f"{name}, repeat 1"].groupby(
            "dataset", sort=False
        ):
            expressed = dict(zip(own["type"], own["expressed"], strict=True))
            rows += [
                (dataset, name, one, len(genes), expressed.get(one, 0))
                for one, genes in lists.items()
            ]
    return pd.DataFrame(rows, columns=["dataset", "markers", "type", "listed", "expressed"])


def _consensus(runs: pd.DataFrame) -> pd.DataFrame:
    tried = once(runs[runs["varied"].isin(["", "consensus_threshold"]) & (runs["status"] == "ok")])
    tried = tried.assign(threshold=pd.to_numeric(tried["consensus_threshold"], errors="coerce"))
    table = mean_by(tried, [*CASE, "threshold"], ["ari", "nmi", "types", "unassigned"])
    is_series = table.groupby(CASE)["threshold"].transform("nunique") > 1
    return table[is_series].sort_values("threshold", kind="stable")


def _time_and_memory(runs: pd.DataFrame) -> pd.DataFrame:
    fresh = runs[(runs["launch"] == "fresh") & (runs["varied"] == "")]
    keys = [*CASE, "tool", "implementation", "status"]
    return mean_by(fresh, keys, ["wall_s", "method_s", "peak_mb"])


def _svm(rows: list[dict[str, Any]]) -> pd.DataFrame:
    columns = [*CASE, "accuracy", "types", "largest_class", "authors_accuracy"]
    return pd.DataFrame(rows, columns=columns).drop_duplicates(CASE)
