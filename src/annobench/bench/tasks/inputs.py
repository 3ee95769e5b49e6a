"""Follows a task's recipe, and hides from the method all that could give the answer away."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.bench.store import count_cells, read_cells
from annobench.bench.tasks.extras import bare
from annobench.bench.tasks.sampling import mislabel, thin_counts
from annobench.bench.tasks.task import MARKERS_FILE, Side, Task, read_prepared
from annobench.genes.marker_matching import match_markers
from annobench.genes.matching import match_genes
from annobench.genes.pairing import (
    empty_cells_note,
    holds_counts,
    measured_genes,
    pair_up,
    renamed,
    with_genes,
)
from annobench.genes.panel import Panel
from annobench.labels.spelling import match_labels
from annobench.methods.contract import Markers
from annobench.methods.record import MethodSpec

# Holds the counts of the genes left out, for every method's totals. No reference or list has it.
OTHER_GENES = "all-other-genes"


@dataclass(frozen=True)
class Inputs:
    reference: AnnData | None
    markers: Markers | None
    query: AnnData
    answers: pd.DataFrame  # `cell`, `truth`, `unseen` and maybe `group`; indexed by file position
    notes: list[str]

    def reshuffled(self, seed: int) -> "Inputs":
        """The order of the cells is a part of some methods' randomness."""
        order = np.random.default_rng(seed).permutation(self.query.n_obs)
        cells, embeddings = self.query, {key: one[order] for key, one in self.query.obsm.items()}
        obs = cells.obs.iloc[order].set_axis(cells.obs_names)
        query = AnnData(cells.X[order], obs, cells.var, cells.uns, obsm=embeddings)
        return replace(self, query=query, answers=self.answers.iloc[order])


def load_inputs(task: Task, outdir: Path, method: MethodSpec | None = None) -> Inputs:
    """`answers` has a row for each cell of `query`, in the same shuffled order."""
    rng = np.random.default_rng(task.seed)
    cells = task.query.cells
    order = rng.permutation(count_cells(outdir / task.query.file) if cells is None else cells)
    query = read_cells(outdir / task.query.file, order)
    totals = query.X.sum(axis=1, dtype=float) if task.query.whole_totals else None
    query = _cut(query, task.query, rng)
    answers = query.obs.filter(["cell_type", "group", "donor"])
    answers = answers.rename(columns={"cell_type": "truth", "donor": "group"})
    answers = answers.astype(object).reset_index(names="cell").set_axis(order)
    reference, markers, notes = None, task.marker_lists, list[str]()
    # An embedding was made from all of a cell's counts, and would bring back what a design removes.
    is_whole = task.query.genes is None and task.query.reads == 1
    if task.reference:
        rows = None if task.reference.cells is None else np.array(task.reference.cells)
        reference = _cut(read_cells(outdir / task.reference.file, rows), task.reference, rng)
        reference, query = _paired(task, reference, query, notes)
        labels = reference.obs["cell_type"].array.remove_unused_categories()
        if task.reference.wrong_labels:
            labels = mislabel(labels, task.reference.wrong_labels, rng)
        reference = bare(reference, "reference", is_whole, cell_type=labels)
        renames, label_notes = _spelling(task, labels.categories, answers["truth"])
        answers["truth"] = answers["truth"].map(lambda name: renames.get(name, name))
        answers["unseen"] = ~answers["truth"].isin(labels.categories)
        notes += label_notes
        shared = list(reference.var_names)
    else:
        query = with_genes(query, measured_genes(query, None, notes))
        match = match_markers(
            Panel.from_json(read_prepared(outdir / str(task.markers) / MARKERS_FILE)),
            query.var,
            keep_empty=bool(method and method.keeps_empty_lists),
            as_published=bool(method and method.is_held_to_a_package),
        )
        markers, notes = match.markers, notes + match.notes
        answers["unseen"] = False
        shared = [gene for genes in markers.values() for gene in genes]
    notes += empty_cells_note(int((~holds_counts(query, shared)).sum()))
    query = bare(query, "query", is_whole)
    if totals is not None:
        query = _with_totals(query, totals)
    return Inputs(reference, markers, query, answers, notes)


def _paired(
    task: Task, reference: AnnData, query: AnnData, notes: list[str]
) -> tuple[AnnData, AnnData]:
    is_one_dataset = task.reference is not None and task.reference.file == task.query.file
    if task.query.whole_totals or (is_one_dataset and task.query.genes is None):
        # Both sides are known to have been measured alike.
        if not reference.var_names.equals(query.var_names):
            genes = match_genes(reference.var, query.var)
            reference, query = renamed(reference, genes.reference), renamed(query, genes.query)
            notes += genes.notes
        return reference, query
    pair = pair_up(reference, query)
    notes += pair.notes
    return pair.reference, pair.query


def _with_totals(query: AnnData, totals: np.ndarray) -> AnnData:
    rest = np.maximum(totals - query.X.sum(axis=1, dtype=float), 0).astype(query.X.dtype)
    return AnnData(
        sparse.hstack([query.X, sparse.csr_matrix(rest)], format="csr"),
        obs=query.obs,
        var=query.var.reindex([*query.var_names, OTHER_GENES], fill_value=""),
        uns={**query.uns, "totals": "all_genes"},
    )


def _spelling(task: Task, types: pd.Index, truth: pd.Series) -> tuple[dict[str, str], list[str]]:
    if task.reference and task.reference.file == task.query.file:
        return {}, []
    match = match_labels(types, truth)
    return match.renames, [*match.notes]


def _cut(cells: AnnData, side: Side, rng: np.random.Generator) -> AnnData:
    matrix, var = cells.X, cells.var
    if side.genes is not None:
        matrix, var = matrix[:, side.genes], var.iloc[side.genes]
    if side.reads < 1:
        matrix = thin_counts(matrix, side.reads, rng)
    return AnnData(matrix, obs=cells.obs, var=var, uns=cells.uns, obsm=dict(cells.obsm))
