"""One method on one query, with a record of all that it used."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.annotation.blockwise import LEAST_CELLS, label_in_blocks
from annobench.annotation.novel_groups import describe_novel_groups
from annobench.bench.runner.predictions import as_table
from annobench.bench.runner.run import outcome_of
from annobench.errors import InputError
from annobench.genes.marker_matching import match_markers
from annobench.genes.names import described_genes
from annobench.genes.pairing import Pair, empty_cells_note, measured_genes, pair_up, with_genes
from annobench.io.blocks import CountBlocks
from annobench.io.load import counts_of, load_counts
from annobench.io.on_disk import opened
from annobench.io.readers import read_any
from annobench.io.sampling import sample_of_counts
from annobench.io.sources import Orientation
from annobench.io.unreadable import reading
from annobench.methods.calling import call_method
from annobench.methods.contract import Markers, Prediction
from annobench.methods.loading import load_method
from annobench.methods.record import MethodSpec
from annobench.reference.model import Model


@dataclass(frozen=True)
class Annotation:
    table: pd.DataFrame  # a row for each cell, under its name
    score_columns: list[str]  # of `table`: one for each type, if the method has them
    record: dict[str, Any]  # what `uns["annobench"]` holds
    sample: AnnData  # the counts of some of the cells, with their rows of `table` as `obs`
    reference: AnnData | None  # with the genes spelled as in `sample`
    markers: Markers | None


@dataclass
class Labeller:
    """A method with what it learns from. No query changes it, so each gets what it would alone."""

    name: str
    spec: MethodSpec
    model: Model | None
    markers: Markers | None
    seed: int
    cache: Path
    notes: list[str]

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**31:
            raise InputError("the seed must be between 0 and 2147483647")

    @cached_property
    def function(self) -> Callable:
        with self._failing():
            return load_method(self.spec, self.cache)

    def label_file(
        self, path: Path, layer: str | None, orientation: Orientation | None = None
    ) -> Annotation:
        if self._least_for_blocks is None:
            return self._whole(load_counts(path, label=None, layer=layer, orientation=orientation))
        with reading(path), opened(path) as stored:
            if stored is None or stored.n_obs <= self._least_for_blocks:
                stored = read_any(path, layer=layer, orientation=orientation)
            if stored.n_obs > self._least_for_blocks:
                return self._in_blocks(stored, layer)
            counts = counts_of(stored, label=None, layer=layer)
        return self._whole(counts)

    def label(self, cells: AnnData, layer: str | None) -> Annotation:
        if self._least_for_blocks is not None and cells.n_obs > self._least_for_blocks:
            return self._in_blocks(cells, layer)
        cells = cells.to_memory() if cells.isbacked else cells
        return self._whole(counts_of(cells, label=None, layer=layer))

    @property
    def _least_for_blocks(self) -> int | None:
        return LEAST_CELLS.get(self.spec.blocks) if self.model and self.markers is None else None

    def _whole(self, query: AnnData) -> Annotation:
        cells, about = query.obs_names, self._about(query, query.n_obs)
        # Methods are promised unique names, which a user's query need not have.
        query.obs_names = cells if cells.is_unique else [f"query{n}" for n in range(len(cells))]
        reference, markers = None, None
        if self.model is None:
            query = with_genes(query, measured_genes(query, None, about["notes"]))
        else:
            pair = self._pair(self.model, query, about)
            reference, query = pair.reference, pair.query
        if self.markers is not None:
            match = match_markers(
                self.markers,
                query.var,
                keep_empty=self.spec.keeps_empty_lists,
                as_published=self.spec.is_held_to_a_package,
            )
            markers = match.markers
            about["notes"] += match.notes
            about.setdefault("matched_genes", match.rules)
        rows, function = sample_of_counts(query), self.function
        sample = AnnData(query.X[rows], var=query.var.copy())
        for side in filter(None, (query, reference)):
            side.var = described_genes(side.var)
        if not self.spec.tool:  # a user's method may change its input, which can be the user's own
            query, reference = query.copy(), None if reference is None else reference.copy()
        with self._failing():
            prediction, about["seconds"] = call_method(
                self.spec,
                function,
                reference=reference,
                markers=markers,
                query=query,
                seed=self.seed,
            )
        return _annotation(prediction, cells, about, sample, rows, reference, markers)

    def _in_blocks(self, cells: AnnData, layer: str | None) -> Annotation:
        assert self.model is not None
        query = CountBlocks(cells, layer)
        about, function = self._about(query.sample, query.n_obs), self.function
        counted = query.counted_genes() if self.spec.blocks == "cells" else None
        pair, start = self._pair(self.model, query.sample, about, counted), time.perf_counter()
        with self._failing():
            prediction = label_in_blocks(self.spec, function, pair, query, self.seed)
        about["seconds"] = time.perf_counter() - start
        names = cells.obs_names.astype(str).rename(None)
        return _annotation(prediction, names, about, pair.query, query.rows, pair.reference, None)

    def _about(self, query: AnnData, n_cells: int) -> dict[str, Any]:
        references = self.model.references if self.model else []
        return {
            "method": self.name,
            "parameters": self.spec.params,
            "seed": self.seed,
            "references": [one["name"] for one in references],
            "credits": [one["credit"] for one in references],
            "cells": n_cells,
            "genes": query.n_vars,
            "matrix": query.uns["matrix"],
            "notes": [*self.notes, *query.uns["notes"]],
            "version": metadata.version("annobench"),
        }

    @staticmethod
    def _pair(model: Model, query: AnnData, about: dict, counted: np.ndarray | None = None) -> Pair:
        cells = model.cells  # whose `var` must stay as it is for the next query
        reference = AnnData(cells.X, cells.obs, cells.var.copy(), cells.uns, obsm=dict(cells.obsm))
        pair = pair_up(reference, query, counted)
        about["matched_genes"], about["notes"] = pair.rules, about["notes"] + pair.notes
        return pair

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):
                yield
        except InputError as error:
            raise type(error)(f"{self.name}: {error}") from error
        except Exception as error:
            if not (self.spec.tool or isinstance(error, ChildProcessError)):
                raise  # the traceback of a user's own method is theirs to read
            raise InputError(f"{self.name} failed: {outcome_of(error).reason}") from error


def _annotation(
    prediction: Prediction,
    cells: pd.Index,
    record: dict[str, Any],
    sample: AnnData,
    rows: np.ndarray,
    reference: AnnData | None,
    markers: Markers | None,
) -> Annotation:
    table, scores = as_table(prediction), prediction.scores
    if "nearest" not in table:
        table["nearest"] = table["label"]
        if scores is not None and scores.shape[1]:
            is_open = table["label"].isna().to_numpy() & scores.notna().any(axis=1).to_numpy()
            table.loc[is_open, "nearest"] = scores[is_open].idxmax(axis=1).to_numpy()
    sample.obs = table.iloc[rows].set_axis(sample.obs_names)
    record["notes"] += empty_cells_note(0 if prediction.empty is None else prediction.empty.sum())
    if "status" in table:
        record["misfit"] = _misfit(
            table["status"], "reference" if markers is None else "marker list"
        )
        record["notes"][:0] = filter(None, [record["misfit"]])
    if "novel_group" in table:
        record["novel_groups"] = describe_novel_groups(table, sample, reference)
    score_columns = [] if scores is None else [f"score_{name}" for name in scores]
    return Annotation(table.set_axis(cells), score_columns, record, sample, reference, markers)


def _misfit(status: pd.Series, source: str) -> str:
    share = (status == "novel").sum() / max(1, (status != "empty").sum())
    text = (
        f"The {source} does not fit this sample: {share:.0%} of its cells are of none of its types."
    )
    return text if share > 0.5 else ""
