"""The library: label cells, train and load models, and compare methods, on AnnData in memory."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from annobench.annotation.choosing import choose_labeller
from annobench.annotation.labelling import Annotation
from annobench.annotation.writing import KEY, keyed_columns, storable
from annobench.bench.config.load import load_study
from annobench.errors import InputError, offering
from annobench.reference.model import Model, read_model
from annobench.reference.training import Source, train_model
from annobench.support.config_files import read_config

__all__ = ["Model", "annotate", "benchmark", "load_model", "train"]

Config = Mapping[str, Any] | str | PathLike | None
_ARGUMENTS = {
    name: f"`{name}`" for name in ("reference", "model", "markers", "layer", "reference_layer")
}


def annotate(
    adata: AnnData | Sequence[AnnData],
    reference: Source | Sequence[Source] | None = None,
    *,
    model: Model | str | PathLike | None = None,
    markers: Mapping[str, Sequence[str]] | str | PathLike | None = None,
    method: str | None = None,
    label: str = "cell_type",
    layer: str | None = None,
    reference_layer: str | None = None,
    species: str | None = None,
    seed: int = 1,
    key_added: str = KEY,
    report: str | PathLike | None = None,
    config: Config = None,
    copy: bool = False,
    **params: Any,
) -> Any:
    """Give each cell a type, from labelled references, a saved model or marker lists.

    Parameters
    ----------
    adata
        The cells to label: counts or log-normalised values, with all genes. It may be backed.
        Each sample in a list gets what it would get alone.
    reference
        Labelled cells: an AnnData, a path or a dataset's name. A list of them is pooled.
    model
        In place of `reference`: what `train` returned, or the path of a saved model.
    markers
        A mapping from cell type to genes, or the path of a marker file.
    method
        Any name that ``annobench methods`` lists. By default "adaptive", or "maca" for markers.
    label
        The column of the references' `obs` that holds their types.
    layer, reference_layer
        Where the counts are: "X", "raw" or a layer. By default the values decide.
    species
        "human" or "mouse": which rows to take from a marker database.
    seed
        The same seed gives the same result.
    key_added
        The name under which the results are stored.
    report
        Write an HTML page with pictures to this path.
    config
        A config, or its path, that defines your own methods or datasets.
    copy
        Annotate and return a copy, and leave `adata` as it is.
    **params
        The method's parameters, such as ``reject=False``.

    Returns
    -------
    AnnData or None
        The copy (or a list of them), if `copy`. These fields are set, where the method has them:

        - ``obs[key_added]``: the type, missing for a cell that is novel or empty.
        - ``obs[key_added + "_nearest"]``: the best of the reference's types, whatever the doubt.
        - ``obs[key_added + "_confidence"]``: from "adaptive", the probability that the nearest
          type is right, if the cell's type is in the reference.
        - ``obs[key_added + "_novelty"]``: higher is less like any type of the reference.
        - ``obs[key_added + "_status"]``: "sure", "doubtful", "novel" or "empty".
        - ``obs[key_added + "_runner_up"]``: a doubtful cell's second type.
        - ``obs[key_added + "_novel_group"]``: a novel cell's group.
        - ``obsm[key_added + "_scores"]``: cells x types, named in ``uns[key_added]["types"]``.
        - ``uns[key_added]``: the method, parameters, references, matched genes, novel groups,
          notes and version.

    Examples
    --------
    >>> annobench.annotate(adata, reference=atlas)
    >>> adata.obs["annobench"].value_counts()
    """
    samples = [adata] if isinstance(adata, AnnData) else list(adata)
    if not samples or not all(isinstance(one, AnnData) for one in samples):
        raise InputError("`adata` must be an AnnData, or a list of them")
    with offering(**_ARGUMENTS):
        labeller = choose_labeller(
            load_study(_as_config(config)),
            method=method,
            params=params,
            references=_as_list(reference),
            model=model if model is None or isinstance(model, Model) else load_model(model),
            markers=markers,
            label=label,
            reference_layer=reference_layer,
            species=species,
            seed=seed,
        )
        if report is not None:
            from annobench.annotation.report import Report

            page = Report(labeller, len(samples))
        results = []
        for number, cells in enumerate(samples, 1):
            annotation = labeller.label(cells, layer)
            if annotation.record.get("misfit"):
                warnings.warn(annotation.record["misfit"], stacklevel=2)
            if copy:
                cells = cells.to_memory(copy=True) if cells.isbacked else cells.copy()
            _store(annotation, cells, key_added)
            results.append(cells)
            if report is not None:
                page.add(f"sample {number}", annotation)
    if report is not None:
        page.write(Path(report).expanduser())
    return (results[0] if isinstance(adata, AnnData) else results) if copy else None


def train(
    reference: Source | Sequence[Source],
    label: str = "cell_type",
    *,
    method: str = "adaptive",
    layer: str | None = None,
    config: Config = None,
    **params: Any,
) -> Model:
    """Prepare one or more references once, for labelling many samples.

    Parameters
    ----------
    reference
        Labelled cells: an AnnData, a path or a dataset's name. A list of them is pooled.
        An AnnData's ``uns["source"]`` is kept as its credit.
    label
        The column of `obs` that holds the types.
    method
        Any name that ``annobench methods`` lists.
    layer
        Where the counts are: "X", "raw" or a layer. By default the values decide.
    config
        A config, or its path, that defines your own methods or datasets.
    **params
        The method's parameters.

    Returns
    -------
    Model
        It gives the labels that the references would. ``model.save(path)`` writes it.

    Examples
    --------
    >>> annobench.train([atlas, other], label="cell_type").save("lung.model")
    """
    study, sources = load_study(_as_config(config)), _as_list(reference)
    with offering(**_ARGUMENTS):
        return train_model(study, sources, method=method, params=params, label=label, layer=layer)


def load_model(path: str | PathLike) -> Model:
    """Read a saved model. Opening one runs no code, and a damaged file is refused.

    Parameters
    ----------
    path
        A file from ``model.save`` or ``annobench train``.

    Returns
    -------
    Model
        For ``annotate(adata, model=...)``.
    """
    return read_model(Path(path).expanduser())


def benchmark(
    adata: AnnData | str | PathLike,
    methods: Sequence[str],
    *,
    label: str = "cell_type",
    group: str | None = None,
    query: AnnData | str | PathLike | None = None,
    experiments: Sequence[str] | None = None,
    layer: str | None = None,
    seed: int = 1,
    cores: int | None = None,
    outdir: str | PathLike | None = None,
    config: Config = None,
) -> pd.DataFrame:
    """Compare methods on labelled cells, with the same workflow as ``annobench run``.

    Parameters
    ----------
    adata
        Labelled cells: an AnnData or a path.
    methods
        Names that ``annobench methods`` lists.
    label
        The column of `obs` that holds the types.
    group
        The column of donors. Each is then held out in turn; without it, the folds are random.
    query
        Other labelled cells. The methods then learn from `adata`, and are scored on these.
    experiments
        Names of experiments to run instead, such as ``["donors", "unknown"]``.
    layer
        Where the counts are: "X", "raw" or a layer. By default the values decide.
    seed
        The same seed gives the same result.
    cores
        How many to use; by default all.
    outdir
        Keep the predictions, tables, figures and report in this folder.
    config
        A config, or its path, with further keys, such as your own methods and metrics.

    Returns
    -------
    pandas.DataFrame
        A row for each method and task, as in ``scores.csv``.

    Examples
    --------
    >>> scores = annobench.benchmark(atlas, methods=["adaptive", "cp-py"], group="donor")
    >>> scores.groupby("method")["accuracy"].mean()
    """
    from annobench.bench.in_memory import run_study

    cells = {"reference": adata} | ({} if query is None else {"query": query})
    usual = "inter" if query is not None else "donors" if group else "intra"
    run = {"methods": _as_list(methods), "experiments": _as_list(experiments) or [usual]}
    columns = {"label": label, "group": group, "layer": layer}
    return run_study(cells, columns, run, {"seed": seed, **_as_config(config)}, cores, outdir)


def _as_list(given: Any) -> list:
    if given is None:
        return []
    return [given] if isinstance(given, AnnData | str | PathLike) else list(given)


def _as_config(config: Config) -> dict[str, Any]:
    is_path = isinstance(config, str | PathLike)
    return read_config(Path(config).expanduser()) if is_path else dict(config or {})  # type: ignore[arg-type]


def _store(annotation: Annotation, cells: AnnData, key: str) -> None:
    """In place of an earlier result under that key, none of which may linger."""
    earlier = cells.uns.get(key)
    stale = [*earlier.get("columns", [])] if isinstance(earlier, Mapping) else []
    columns = keyed_columns(annotation, key)
    stale = [name for name in stale if name.startswith(key) and name in cells.obs]
    cells.obs = cells.obs.drop(columns=stale).assign(**columns)
    cells.obsm.pop(f"{key}_scores", None)
    record = annotation.record | {"columns": [*columns]}
    if annotation.score_columns:
        # An array, since a column such as "NK/T cells" can't be saved in an h5ad file.
        cells.obsm[f"{key}_scores"] = annotation.table[annotation.score_columns].to_numpy()
        record["types"] = [name.removeprefix("score_") for name in annotation.score_columns]
    cells.uns[key] = storable(record)
