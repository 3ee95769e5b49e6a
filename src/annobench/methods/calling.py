"""Calls a method: checks that it can take the task, seeds it, and checks its answer."""

import inspect
import random
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import InputError, NotApplicableError, unknown_name
from annobench.genes.pairing import holds_counts
from annobench.methods.contract import Markers, Prediction
from annobench.methods.record import MethodSpec


def call_method(
    spec: MethodSpec,
    function: Callable,
    *,
    reference: AnnData | None,
    markers: Markers | None,
    query: AnnData,
    seed: int,
    params: dict[str, Any] | None = None,
) -> tuple[Prediction, float]:
    """The prediction, and the seconds from counts in memory to labels.

    A method that needs markers and is given none gets the reference's top ten, off the clock.
    A cell with no counts in the genes that both sides share gets no type.
    """
    has_evidence = holds_counts(query, (query if reference is None else reference).var_names)
    if not has_evidence.any():
        raise NotApplicableError("no query cell has a count in the shared genes")
    if not has_evidence.all():
        query = query[has_evidence].copy()
    check_applicable(spec, reference, query)
    if reference is None and markers is not None:
        # These cells stay in the query: a mixture or a clustering is fitted on them too.
        has_marker = holds_counts(query, [gene for genes in markers.values() for gene in genes])
    else:
        has_marker = np.ones(query.n_obs, dtype=bool)
    if spec.needs != "reference" and markers is None:
        markers = _markers_from(reference, spec)
    given = {"reference": [reference], "markers": [markers]}.get(spec.needs, [reference, markers])
    params = checked_params(function, spec.params | (params or {}), len(given) + 1, seed)
    cells = query.obs_names.copy()
    random.seed(seed)
    np.random.seed(seed)
    start = time.perf_counter()
    answer = function(*given, query, **params)
    seconds = time.perf_counter() - start
    prediction = as_prediction(answer, cells)
    seconds = prediction.seconds or seconds
    if not (has_evidence.all() and has_marker.all()):
        rows = np.full(len(has_evidence), -1)
        rows[np.flatnonzero(has_evidence)[has_marker]] = np.flatnonzero(has_marker)
        prediction = prediction.take(rows)
    return prediction, seconds


def checked_params(function: Callable, params: dict, n_inputs: int, seed: int) -> dict[str, Any]:
    """With the seed, if the function takes one."""
    accepted = inspect.signature(function).parameters
    if all(one.kind is not one.VAR_KEYWORD for one in accepted.values()):
        for name in params.keys() - accepted.keys():
            raise InputError(unknown_name("parameter", name, list(accepted)[n_inputs:]))
    return {"seed": seed} | params if "seed" in accepted else params


def check_applicable(spec: MethodSpec, reference: AnnData | None, query: AnnData) -> None:
    if query.uns.get("values") == "aligned" and not spec.takes_aligned:
        raise NotApplicableError("needs counts, and aligned values are normalised, some negative")
    sides = [query] if reference is None else [query, reference]
    if spec.needs_counts and any(cells.uns.get("values") == "relative" for cells in sides):
        raise NotApplicableError("needs true counts, which these normalised values don't give back")
    sizes = [("query cells", query.n_obs, spec.min_query_cells)]
    if reference is not None:
        shared = int(query.var_names.isin(reference.var_names).sum())
        sizes += [
            ("reference types", reference.obs["cell_type"].nunique(), spec.min_types),
            ("reference cells", reference.n_obs, spec.min_reference_cells),
            ("shared genes", shared, spec.min_shared_genes),
        ]
    elif spec.needs != "markers":
        raise NotApplicableError("needs a labelled reference")
    for what, found, least in sizes:
        if found < least:
            raise NotApplicableError(f"needs at least {least} {what}, and there are {found}")


def _markers_from(reference: AnnData | None, spec: MethodSpec) -> Markers:
    if reference is None:
        raise NotApplicableError("needs markers, or a labelled reference to take them from")
    from annobench.methods.steps.markers import top_markers  # Numba takes a second to import

    if not (markers := top_markers(reference, min_log2_fold_change=spec.marker_log2_fold_change)):
        raise NotApplicableError("needs markers, and no gene marks any type of the reference")
    return markers


def as_prediction(answer: Any, cells: pd.Index) -> Prediction:
    if isinstance(answer, pd.Series | pd.DataFrame) and _is_reordered(answer.index, cells):
        answer = answer.loc[cells]
    if isinstance(answer, pd.DataFrame):
        if "label" not in answer:
            raise ValueError(f"the table has no column 'label', only {list(answer.columns)[:10]}")
        rest = answer.drop(columns=["label", "confidence"], errors="ignore").rename(columns=str)
        is_score = rest.dtypes.map(pd.api.types.is_numeric_dtype).astype(bool) & (
            rest.columns != "novelty"
        )
        confidence = answer["confidence"].to_numpy(float) if "confidence" in answer else None
        answer = Prediction(
            answer["label"].to_numpy(),
            confidence,
            rest.loc[:, is_score],
            rest.loc[:, ~is_score],
        )
    elif not isinstance(answer, Prediction):
        answer = Prediction(answer)
    labels = np.asarray(answer.labels, dtype=object)
    if labels.ndim != 1:
        found = type(answer.labels).__name__ if labels.ndim == 0 else f"shape {labels.shape}"
        raise ValueError(f"expected one label for each query cell, but got {found}")
    if len(labels) != len(cells):
        raise ValueError(f"returned {len(labels)} labels for {len(cells)} query cells")
    codes, distinct = pd.factorize(labels)
    text = np.array([*map(_as_text, distinct), None], dtype=object)
    return Prediction(
        text[codes], answer.confidence, answer.scores, answer.details, answer.empty, answer.seconds
    )


def _is_reordered(index: pd.Index, cells: pd.Index) -> bool:
    return len(index) == len(cells) and index.is_unique and bool(index.isin(cells).all())


def _as_text(label: Any) -> str | None:
    # A gap among whole-number labels makes NumPy turn them all into floats.
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label) or None
