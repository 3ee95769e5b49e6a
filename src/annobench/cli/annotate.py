"""`annobench annotate`: one method on one query, on every core."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from anndata import AnnData

from annobench.cli.options import study_from
from annobench.cli.own_outputs import check_replaceable, remember_as_ours
from annobench.config.datasets import DatasetSpec
from annobench.config.methods import MethodSpec
from annobench.data.genes import match_genes, match_markers
from annobench.data.load import load_counts, load_dataset, read_any
from annobench.errors import InputError, NotInstalledError
from annobench.files import atomic
from annobench.methods.calling import call_method
from annobench.methods.contract import Markers
from annobench.methods.loading import load_method
from annobench.plan.methods import inspect_methods
from annobench.runner.predictions import as_table
from annobench.runner.run import outcome_of
from annobench.tables import write_table


def main(arguments: Namespace) -> None:
    name = arguments.method
    study = study_from(arguments.configfile)
    spec = study.method(name, _params(arguments.param))
    dataset = study.datasets.get(str(arguments.reference))
    if dataset and arguments.reference.is_file():
        raise InputError(f"--reference {arguments.reference} is a file and a dataset; rename one")
    _check_arguments(arguments, spec, dataset)
    check_replaceable(arguments.out, study.cache)
    if missing := inspect_methods({name: spec})[name].missing:
        raise NotInstalledError(f"{name} can't run here: {missing}")

    print(f"Reading {arguments.query}", file=sys.stderr)
    query = _told(load_counts(arguments.query, label=None), arguments.query)
    cells, reference = query.obs_names, None
    if dataset:
        reference = _told(load_dataset(dataset, study.cache), arguments.reference)
    elif arguments.reference:
        reference = load_counts(arguments.reference, label=arguments.label)
        reference = _told(reference, arguments.reference)
    # Methods are promised unique names, which a user's query need not have.
    query.obs_names = cells if cells.is_unique else [f"query{n}" for n in range(len(cells))]
    if reference is not None:
        genes = match_genes(reference.var, query.var)
        reference.var_names, query.var_names = genes.reference, genes.query
        _tell(genes.notes)
    markers = _markers(arguments, spec, query) if arguments.markers else None
    print(f"Running {name} on {query.n_obs:,} cells", file=sys.stderr)
    try:
        with redirect_stdout(sys.stderr):
            prediction, seconds = call_method(
                spec,
                load_method(spec),
                reference=reference,
                markers=markers,
                query=query,
                seed=arguments.seed,
            )
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except Exception as error:
        if not spec.tool:
            raise  # the traceback of a user's own method is theirs to read
        raise InputError(f"{name} failed: {outcome_of(error).reason}") from error

    table = as_table(prediction)
    if arguments.out.suffix == ".h5ad":
        _write_query(arguments.query, table, arguments.out)
    else:
        write_table(table.set_axis(cells).reset_index(names="cell"), arguments.out)
    remember_as_ours(arguments.out, study.cache)
    typed = table["label"].notna().sum()
    print(f"{name} gave a type to {typed:,} of {len(table):,} cells in {seconds:.1f} s.")


def _params(settings: list[str]) -> dict[str, Any]:
    params = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--param takes KEY=VALUE, not {setting!r}")
        try:
            params[key.strip()] = yaml.safe_load(value)
        except yaml.YAMLError as error:
            raise InputError(f"--param {setting!r}: the value is not valid YAML") from error
    return params


def _check_arguments(arguments: Namespace, spec: MethodSpec, dataset: DatasetSpec | None) -> None:
    out, name = arguments.out, arguments.method
    if out.suffix not in (".csv", ".h5ad"):
        raise InputError(f"--out must end in .csv or .h5ad: {out}")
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


def _told(cells: AnnData, path: Path) -> AnnData:
    _tell([f"{path.name}: {note}" for note in cells.uns.pop("notes")])
    return cells


def _markers(arguments: Namespace, spec: MethodSpec, query: AnnData) -> Markers:
    from annobench.data.markers import read_markers

    markers = read_markers(arguments.markers, species=arguments.species)
    match = match_markers(markers.lists, query.var, keep_empty=spec.keeps_empty_lists)
    _tell([*markers.notes, *match.notes])
    return match.markers


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def _write_query(source: Path, table: pd.DataFrame, out: Path) -> None:
    """The query as it was, with new columns in `obs`. None of its own is replaced."""
    query = read_any(source)
    query.uns.pop("labels_from_table", None)
    # HDF5 reads a slash in a column's name as a folder.
    table = table.rename(columns=lambda name: name.replace("/", "∕"))
    prefix = ""
    while table.columns.map(lambda name, prefix=prefix: prefix + name).isin(query.obs).any():
        prefix += "annobench_"
    if prefix:
        _tell([f"The query has such columns already, so the new ones begin with {prefix!r}."])
    for name, values in table.items():
        is_text = values.dtype == object
        query.obs[f"{prefix}{name}"] = pd.Categorical(values) if is_text else values.to_numpy()
    with atomic(out) as partial:
        query.write_h5ad(partial)
