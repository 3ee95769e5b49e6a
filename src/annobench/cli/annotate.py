"""`annobench annotate`: one method on one query, on every core."""

import signal
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml
from anndata import AnnData

from annobench.annotation.labelling import label_cells
from annobench.annotation.own_outputs import check_replaceable, remember_as_ours
from annobench.annotation.writing import write_annotation
from annobench.caches import can_write
from annobench.cli.options import study_from
from annobench.config.datasets import DatasetSpec
from annobench.config.methods import MethodSpec
from annobench.data.load import load_counts, load_dataset
from annobench.errors import InputError, NotInstalledError, offering
from annobench.files import clear_abandoned
from annobench.plan.methods import inspect_methods


def main(arguments: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial file is removed
    name = arguments.method
    study = study_from(arguments.configfile)
    spec = study.method(name, _params(arguments.param))
    dataset = study.datasets.get(str(arguments.reference))
    if dataset and arguments.reference.is_file():
        raise InputError(f"--reference {arguments.reference} is a file and a dataset; rename one")
    _check_arguments(arguments, spec, dataset)
    check_replaceable(arguments.out, study.cache)
    clear_abandoned(arguments.out.parent)
    if missing := inspect_methods({name: spec})[name].missing:
        raise NotInstalledError(f"{name} can't run here: {missing}")

    with offering(layer="--layer", orientation="--orientation"):
        query = load_counts(
            arguments.query, label=None, layer=arguments.layer, orientation=arguments.orientation
        )
    _describe("Query", arguments.query, query)
    reference, markers = None, None
    if dataset:
        layer = {"layer": arguments.reference_layer} if arguments.reference_layer else {}
        reference = load_dataset(dataset.model_copy(update=layer), study.cache)
    elif arguments.reference:
        with offering(layer="--reference-layer"):
            reference = load_counts(
                arguments.reference, label=arguments.label, layer=arguments.reference_layer
            )
    if reference is not None:
        _describe("Reference", arguments.reference, reference)
        _tell(reference.uns["notes"])
    if arguments.markers:
        from annobench.data.markers import read_markers

        found = read_markers(arguments.markers, species=arguments.species)
        markers = found.lists
        _tell(found.notes)
    annotation = label_cells(
        name, spec, query, reference=reference, markers=markers, seed=arguments.seed
    )
    record = annotation.record
    record["references"] = [str(arguments.reference)] if arguments.reference else []
    rules = ", ".join(f"{n:,} {rule}" for rule, n in record["matched_genes"].items())
    print(f"Genes matched: {rules}", file=sys.stderr)
    _tell(record["notes"])
    _tell(write_annotation(annotation, arguments.query, arguments.out, study.cache))
    remember_as_ours(arguments.out, study.cache)
    labels = annotation.table["label"]
    print(
        f"{name} gave a type to {labels.notna().sum():,} of {len(labels):,} cells in "
        f"{record['seconds']:.1f} s."
    )


def _params(settings: list[str]) -> dict[str, Any]:
    params = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--param takes KEY=VALUE, not {setting!r}")
        if key.strip() in params:
            raise InputError(f"--param {key.strip()} is given twice")
        try:
            params[key.strip()] = yaml.safe_load(value)
        except yaml.YAMLError as error:
            raise InputError(f"--param {setting!r}: the value is not valid YAML") from error
    return params


def _check_arguments(arguments: Namespace, spec: MethodSpec, dataset: DatasetSpec | None) -> None:
    out, name = arguments.out, arguments.method
    if out.suffix not in (".csv", ".h5ad"):
        raise InputError(f"--out must end in .csv or .h5ad: {out}")
    if not can_write(out.parent):
        raise InputError(f"--out: the folder {out.parent} can't be written to")
    references = dataset.input_files() if dataset else [arguments.reference]
    inputs = [("query", arguments.query), ("markers", arguments.markers)]
    for option, path in [*inputs, *(("reference", path) for path in references)]:
        if path and not path.exists():
            raise InputError(f"--{option}: no such file: {path}")
        if path and out.exists() and out.samefile(path):
            raise InputError(f"--out would overwrite the {option}; choose another name")
    if not 0 <= arguments.seed < 2**31:
        raise InputError("--seed must be between 0 and 2147483647")
    if spec.needs == "markers" and not (arguments.markers or arguments.reference):
        raise InputError(f"{name} needs --markers, or a --reference to take markers from")
    if spec.needs != "markers" and not arguments.reference:
        raise InputError(f"{name} needs a labelled --reference")
    if spec.needs == "reference" and arguments.markers:
        raise InputError(f"{name} learns from the reference, and takes no --markers")


def _describe(side: str, path: Path, cells: AnnData) -> None:
    size = f"{cells.n_obs:,} cells x {cells.n_vars:,} genes"
    print(f"{side}: {path}, {size}, from {cells.uns['matrix']}", file=sys.stderr)


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
