"""Reads, downloads or simulates one dataset or marker set, into a folder."""

import json
from pathlib import Path
from typing import Any

from anndata import AnnData

from annobench.config.datasets import DatasetSpec, MarkerSpec
from annobench.config.splat import SplatParameters
from annobench.data.download import UnavailableError
from annobench.data.store import write_cells
from annobench.errors import InputError
from annobench.files import write_json
from annobench.tasks.task import MARKERS_FILE, SUMMARY_FILE

Summary = dict[str, Any]


def run(argument: str, output: Path, log: Path) -> None:
    order = json.loads(argument)
    prepare = {"datasets": _dataset, "markers": _markers, "simulations": _simulation}
    output.mkdir(parents=True, exist_ok=True)
    try:
        summary = prepare[order["section"]](order, output)
    except UnavailableError as error:
        summary = {"unavailable": str(error)}
    except InputError as error:
        raise InputError(f"{order['section']}.{order['name']}: {error}") from error
    write_json(summary, output / SUMMARY_FILE)


def _dataset(order: dict[str, Any], folder: Path) -> Summary:
    from annobench.data.load import load_dataset

    cells = load_dataset(DatasetSpec(**order["spec"]), Path(order["cache"]))
    notes, credit = cells.uns.pop("notes"), cells.uns.pop("source")
    values = cells.uns.pop("matrix")
    write_cells(cells, folder / "cells.h5ad")
    return _sizes(cells) | {"values": values, "notes": list(notes), "credit": credit}


def _markers(order: dict[str, Any], folder: Path) -> Summary:
    from annobench.data.markers import load_markers

    markers = load_markers(MarkerSpec(**order["spec"]), Path(order["cache"]))
    write_json(markers.lists, folder / MARKERS_FILE)
    return {
        "types": len(markers.lists),
        "notes": markers.notes,
        "ontology_ids": markers.ontology_ids,
    }


def _simulation(order: dict[str, Any], folder: Path) -> Summary:
    from annobench.simulate.pair import simulate_pair

    options = {key: order[key] for key in ("seed", "simulator", "apart", "min_genes", "min_cells")}
    summary = {}
    for side, cells in simulate_pair(SplatParameters(**order["splat"]), **options):
        write_cells(cells, folder / f"{side}.h5ad")
        summary = _sizes(cells)
        del cells
    return summary


def _sizes(cells: AnnData) -> Summary:
    return {"cells": cells.n_obs, "genes": cells.n_vars, "types": cells.obs["cell_type"].nunique()}
