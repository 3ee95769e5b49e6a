"""From references as users have them to a model."""

from collections.abc import Sequence
from contextlib import nullcontext
from importlib import metadata
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from anndata import AnnData

from annobench.bench.config.study import Study
from annobench.errors import InputError
from annobench.io.load import counts_of, load_counts, load_dataset, sampled_counts
from annobench.io.on_disk import opened
from annobench.io.sampling import balanced_sample
from annobench.io.unreadable import reading
from annobench.methods.record import MethodSpec
from annobench.reference.model import Model
from annobench.reference.pooling import pool

Source: TypeAlias = AnnData | str | PathLike
LARGE_CELLS = 20_000
DEFAULT_METHODS = {"reference": "adaptive", "markers": "maca"}


def method_for(study: Study, name: str, params: dict[str, Any]) -> MethodSpec:
    """Its record, with the parameters that it has when it labels a user's cells."""
    return study.method(name, study.method(name, params).annotate_params | params)


def train_model(
    study: Study,
    sources: Sequence[Source],
    *,
    method: str,
    params: dict[str, Any],
    label: str,
    layer: str | None,
) -> Model:
    """A source is an AnnData, a file, or the name of one of the study's datasets."""
    spec = method_for(study, method, params)
    if not sources:
        raise InputError("give at least one reference")
    parts: dict[str, AnnData] = {}
    references, notes = [], []
    for number, source in enumerate(sources, 1):
        name = f"reference {number}" if isinstance(source, AnnData) else str(source)
        if name in parts:
            continue
        cells = _read(study, source, label, layer, spec.most_reference_cells)
        about = {"name": name, "credit": cells.uns.get("source", ""), "matrix": cells.uns["matrix"]}
        references.append(
            about | {"cells": cells.uns.get("cells", cells.n_obs), "genes": cells.n_vars}
        )
        notes += [f"{name}: {note}" if sources[1:] else note for note in cells.uns["notes"]]
        parts[name] = balanced_sample(cells, spec.most_reference_cells)
    cells = balanced_sample(pool(parts, notes), spec.most_reference_cells)
    if (n_types := cells.obs["cell_type"].nunique()) < spec.min_types:
        raise InputError(
            f"{method}: needs at least {spec.min_types} reference types, and there are {n_types}"
        )
    return Model(
        method, params, references, notes, metadata.version("annobench"), _bare(cells, spec)
    )


def _read(study: Study, source: Source, label: str, layer: str | None, most: int | None) -> AnnData:
    if isinstance(source, AnnData):
        if most and source.n_obs > LARGE_CELLS:
            return sampled_counts(source, label, layer, most)
        return counts_of(
            source.to_memory() if source.isbacked else source, label=label, layer=layer
        )
    path, dataset = Path(source).expanduser(), study.datasets.get(str(source))
    if dataset and path.is_file():
        raise InputError(f"the reference {source} is a file and a dataset; rename one")
    if dataset:
        return load_dataset(
            dataset.model_copy(update={"layer": layer} if layer else {}), study.cache
        )
    if not path.exists():
        raise InputError(f"the reference {path}: no such file")
    with reading(path), opened(path, with_obs=True) if most else nullcontext() as stored:
        if most and stored is not None and stored.n_obs > LARGE_CELLS:
            return sampled_counts(stored, label, layer, most)
    return load_counts(path, label=label, layer=layer)


def _bare(cells: AnnData, spec: MethodSpec) -> AnnData:
    """Only what a method may use, and no name of a cell or donor."""
    obs = pd.DataFrame({"cell_type": cells.obs["cell_type"].array})
    if "group" in cells.obs:
        obs["group"] = pd.Categorical(cells.obs["group"].cat.codes.astype(str))
    uns = {name: cells.uns[name] for name in ["values"] if name in cells.uns}
    # A built-in method uses no embedding but the one that its record names.
    obsm = {name: one for name, one in cells.obsm.items() if not spec.tool or name == spec.features}
    obs = obs.rename(index=lambda row: f"reference{row}")
    return AnnData(cells.X, obs, cells.var.fillna(""), uns, obsm=obsm)
