"""From what the user gave to the method that labels their cells."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from annobench.annotation.labelling import Labeller
from annobench.bench.config.study import Study
from annobench.errors import InputError, NotInstalledError, offering, setting
from annobench.io.markers import marker_lists
from annobench.methods.installed import missing_for
from annobench.methods.record import MethodSpec
from annobench.reference.model import Model
from annobench.reference.training import DEFAULT_METHODS, Source, method_for, train_model


def choose_labeller(
    study: Study,
    *,
    method: str | None,
    params: dict[str, Any],
    references: Sequence[Source],
    model: Model | None,
    markers: Mapping[str, Sequence[str]] | str | PathLike | Path | None,
    label: str,
    reference_layer: str | None,
    species: str | None,
    seed: int,
) -> Labeller:
    if model and references:
        raise InputError(f"give {setting('reference')} or {setting('model')}, not both")
    if model and method not in (None, model.method):
        raise InputError(f"the model is for {model.method}; train another for {method}")
    has_reference = bool(model or references)
    default = DEFAULT_METHODS[
        "markers" if markers is not None and not has_reference else "reference"
    ]
    name = model.method if model else method or default
    spec = method_for(study, name, (model.params if model else {}) | params)
    _check_inputs(name, spec, has_reference, markers is not None)
    if missing := missing_for(spec):
        raise NotInstalledError(f"{name} can't run here: {missing}")
    if references:
        with offering(layer=setting("reference_layer")):
            model = train_model(
                study, references, method=name, params=params, label=label, layer=reference_layer
            )
    notes = [*model.notes] if model else []
    lists = None if markers is None else marker_lists(markers, species, None, notes)
    return Labeller(name, spec, model, lists, seed, study.cache, notes)


def _check_inputs(name: str, spec: MethodSpec, has_reference: bool, has_markers: bool) -> None:
    reference, markers = setting("reference"), setting("markers")
    if spec.needs == "markers" and not (has_markers or has_reference):
        raise InputError(f"{name} needs {markers}, or a {reference} to take markers from")
    if spec.needs != "markers" and not has_reference:
        raise InputError(f"{name} needs a labelled {reference}, or a {setting('model')}")
    if spec.needs == "reference" and has_markers:
        raise InputError(f"{name} learns from the reference, and takes no {markers}")
