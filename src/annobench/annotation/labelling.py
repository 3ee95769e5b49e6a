"""One method on one query, with a record of all that it used."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

import pandas as pd
from anndata import AnnData

from annobench.config.methods import MethodSpec
from annobench.data.genes import match_markers
from annobench.data.pairing import empty_cells_note, measured_genes, pair_up, with_genes
from annobench.errors import InputError
from annobench.methods.calling import call_method
from annobench.methods.contract import Markers
from annobench.methods.loading import load_method
from annobench.runner.predictions import as_table
from annobench.runner.run import outcome_of


@dataclass
class Annotation:
    table: pd.DataFrame  # a row for each cell, under its name
    record: dict[str, Any] = field(default_factory=dict)  # what `uns["annobench"]` holds


def label_cells(
    name: str,
    spec: MethodSpec,
    query: AnnData,
    *,
    reference: AnnData | None,
    markers: Markers | None,
    seed: int,
) -> Annotation:
    """`query` and `reference` are counts, as `data.load` gives them."""
    cells, matrix, notes = query.obs_names, query.uns["matrix"], [*query.uns["notes"]]
    # Methods are promised unique names, which a user's query need not have.
    query.obs_names = cells if cells.is_unique else [f"query{n}" for n in range(len(cells))]
    genes: dict[str, int] = {}
    if reference is None:
        query = with_genes(query, measured_genes(query, None, notes))
    else:
        pair = pair_up(reference, query)
        reference, query, genes, notes = pair.reference, pair.query, pair.rules, notes + pair.notes
        labels = reference.obs["cell_type"].cat.remove_unused_categories()
        reference = AnnData(
            reference.X, reference.obs.assign(cell_type=labels), reference.var, reference.uns
        )
    if markers is not None:
        match = match_markers(
            markers,
            query.var,
            keep_empty=spec.keeps_empty_lists,
            as_published=spec.is_held_to_a_package,
        )
        markers, genes, notes = match.markers, genes or match.rules, notes + match.notes
    try:
        with redirect_stdout(sys.stderr):
            prediction, seconds = call_method(
                spec,
                load_method(spec),
                reference=reference,
                markers=markers,
                query=query,
                seed=seed,
            )
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
    except Exception as error:
        if not spec.tool:
            raise  # the traceback of a user's own method is theirs to read
        raise InputError(f"{name} failed: {outcome_of(error).reason}") from error
    notes += empty_cells_note(0 if prediction.empty is None else int(prediction.empty.sum()))
    record = {
        "method": name,
        "parameters": spec.params,
        "seed": seed,
        "matrix": matrix,
        "matched_genes": genes,
        "notes": notes,
        "seconds": seconds,
        "version": metadata.version("annobench"),
    }
    return Annotation(as_table(prediction).set_axis(cells), record)
