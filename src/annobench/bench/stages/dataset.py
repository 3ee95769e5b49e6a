"""Reads, downloads or simulates one dataset or marker set, into a folder."""

from pathlib import Path
from typing import Any

from anndata import AnnData

from annobench.bench.plan.orders import DatasetOrder, DatasetSource, MarkerSource, SimulatedSource
from annobench.bench.plan.receipts import seal
from annobench.bench.store import write_cells
from annobench.bench.tasks.task import ALL_MARKERS_FILE, MARKERS_FILE, SUMMARY_FILE
from annobench.errors import InputError
from annobench.io.download import UnavailableError
from annobench.io.sources import DatasetSpec, MarkerSpec
from annobench.support.files import write_json

Summary = dict[str, Any]


ORDER = DatasetOrder


def run(order: DatasetOrder, output: Path, log: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    try:
        match order.source:
            case DatasetSource(spec=spec):
                summary = _dataset(spec, order.cache, output)
            case MarkerSource(spec=markers):
                summary = _markers(markers, order.cache, output)
            case simulation:
                summary = _simulation(simulation, output)
    except UnavailableError as error:
        summary = {"unavailable": str(error)}
    except InputError as error:
        raise InputError(f"{order.source.section}.{order.name}: {error}") from error
    order.check_sources()
    write_json(summary, output / SUMMARY_FILE)
    seal(output, order.cache)


def _dataset(spec: DatasetSpec, cache: Path, folder: Path) -> Summary:
    from annobench.io.load import load_dataset

    cells = load_dataset(spec, cache)
    notes, credit, values = (cells.uns.pop(key) for key in ("notes", "source", "matrix"))
    write_cells(cells, folder / "cells.h5ad")
    return _sizes(cells) | {"values": values, "notes": list(notes), "credit": credit}


def _markers(spec: MarkerSpec, cache: Path, folder: Path) -> Summary:
    from annobench.io.markers import load_markers

    markers = load_markers(spec, cache)
    write_json(markers.lists.as_json(), folder / MARKERS_FILE)
    write_json(markers.of_any_size, folder / ALL_MARKERS_FILE)
    return {
        "types": len(markers.lists),
        "notes": markers.notes,
        "ontology_ids": markers.ontology_ids,
    }


def _simulation(source: SimulatedSource, folder: Path) -> Summary:
    from annobench.bench.simulate.pair import simulate_pair

    summary = {}
    for side, cells in simulate_pair(
        source.splat, **source.model_dump(exclude={"section", "splat"})
    ):
        write_cells(cells, folder / f"{side}.h5ad")
        summary = _sizes(cells)
        del cells
    return summary


def _sizes(cells: AnnData) -> Summary:
    return {"cells": cells.n_obs, "genes": cells.n_vars, "types": cells.obs["cell_type"].nunique()}
