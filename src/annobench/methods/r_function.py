"""An R function as a method: the built-in adapters, and users' own."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.methods.contract import Markers, Prediction
from annobench.methods.rbridge import convert, session
from annobench.methods.rbridge.aliases import Aliases, numbered
from annobench.methods.rbridge.session import RObject
from annobench.methods.record import INPUTS, MethodSpec


def load(spec: MethodSpec) -> Callable[..., Prediction]:
    """Load the packages and the code, and return a method of the shape that `spec.needs` says."""
    file, _, name = str(spec.r).rpartition(":")
    function = session.load_function(Path(file), name, spec.r_packages)

    def annotate(*given: Any, seed: int = 0, **params: Any) -> Prediction:
        inputs = dict(zip(INPUTS[spec.needs], given, strict=True))
        reference, markers, query = inputs.get("reference"), inputs.get("markers"), inputs["query"]
        for cells in (reference, query):
            if cells is not None:
                convert.check_fits(cells.X)
        if query.uns.get("values") == "aligned":
            params["aligned"] = True
        names = _aliases(reference, markers or {}, query) if spec.aliases else Aliases()
        columns = session.call(
            "run_method",
            function,
            _inputs_to_r(reference, markers, query, names, rename_cells=spec.aliases),
            convert.value_to_r(params),
            convert.seed_to_r(seed),
            reword=names.restore,
        )
        return _prediction(columns, names)

    return annotate


def _aliases(reference: AnnData | None, markers: Markers, query: AnnData) -> Aliases:
    genes, types = [*query.var_names, *chain(*markers.values())], [*markers]
    if reference is not None:
        genes.extend(reference.var_names)
        types.extend(reference.obs["cell_type"].cat.categories)
    return Aliases(genes, types)


def _inputs_to_r(
    reference: AnnData | None,
    markers: Markers | None,
    query: AnnData,
    names: Aliases,
    rename_cells: bool,
) -> RObject:
    def matrix(cells: AnnData, prefix: str) -> RObject:
        cell_names = numbered(prefix, cells.n_obs) if rename_cells else cells.obs_names
        return convert.matrix_to_r(cells.X, names.genes(cells.var_names), cell_names)

    inputs = {}
    if reference is not None:
        inputs["reference"] = matrix(reference, "R")
        inputs["labels"] = convert.text_to_r(names.types(reference.obs["cell_type"]))
    if markers is not None:
        lists = (convert.text_to_r(names.genes(genes)) for genes in markers.values())
        inputs["markers"] = convert.list_to_r(dict(zip(names.types(markers), lists, strict=True)))
    inputs["query"] = matrix(query, "Q")
    return convert.list_to_r(inputs)


def _prediction(columns: RObject, names: Aliases) -> Prediction:
    """From session.R's `answer_columns`: numbers, or text as levels and codes, 0 being missing."""
    numbers, text = {}, {}
    for name, column in zip(columns.do_slot("names"), columns, strict=True):
        if isinstance(column, session.start().FloatSexpVector):
            numbers[name] = convert.numbers_from_r(column)
        else:
            levels, codes = column
            choices = np.array([None, *map(names.restore, levels)], dtype=object)
            text[name] = choices[convert.numbers_from_r(codes, np.int64)]
    labels, confidence = text.pop("label"), numbers.pop("confidence", None)
    scores, details = (
        pd.DataFrame(table).rename(columns=names.restore) if table else None
        for table in (numbers, text)
    )
    return Prediction(labels, confidence, scores, details)
