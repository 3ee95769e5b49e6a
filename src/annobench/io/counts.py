"""Finding the counts in a file, and putting them in the form that methods are promised."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError, setting, unknown_name
from annobench.genes.names import gene_table, is_gene
from annobench.io.values import BASES, Values, all_gaps, kind_of_values, sample_of
from annobench.support.limits import check_size
from annobench.support.notes import counted, some

# Layers that hold some of the reads, or something worked out from those.
PART = re.compile(
    r"(?i).*(spliced|ambiguous|spanning|nascent|mature|intron|exon|velocity|labell?ed).*|M[su]"
)
MOST_GENES_CUT = 0.5  # a matrix with a smaller share of `raw`'s genes was cut to the variable ones


@dataclass(frozen=True)
class Reading:
    """How one matrix of a file becomes counts. It can be applied a block of cells at a time."""

    layer: str
    values: Values
    kept: np.ndarray  # for each column, whether it is a gene
    genes: pd.DataFrame  # of the kept columns; a name may repeat

    @property
    def var(self) -> pd.DataFrame:
        return self.genes[~self.genes.index.duplicated()]

    def counts(self, block: Any) -> sparse.csr_matrix:
        """`block` is unchanged, but may be shared."""
        matrix = sparse.csr_matrix(block, dtype=np.float32)
        if not self.kept.all():
            matrix = matrix[:, self.kept]
        check_values(matrix, self.layer)
        if not (matrix.has_canonical_format and matrix.data.all()):
            matrix = tidy(matrix.copy())
        return tidy(sum_columns(self.values.undo(matrix), self.genes.index))

    def notes_on_values(self) -> list[str]:
        if self.values.scale == "relative":
            return [
                f"{self.layer!r} was read as {self.values}. They were turned into each gene's "
                "share of its cell, since the true counts can't be recovered."
            ]
        note = f"{self.layer!r} has {self.values}, from which the counts were recovered."
        return [] if self.values.are_counts else [note]

    def describe(self) -> str:
        return f"{self.layer} ({self.values})"


def check_values(matrix: sparse.csr_matrix, layer: str) -> None:
    if matrix.nnz and not (matrix.data.min() >= 0 and np.isfinite(matrix.data.max())):
        raise InputError(f"{layer!r} has negative, missing or infinite values")


def matrices_of(data: AnnData) -> dict[str, Any]:
    matrices = {} if data.X is None else {"X": data.X}
    layers = {name: data.layers[name] for name in data.layers if name is not None}  # None is X
    return matrices | layers | ({"raw": data.raw.X} if data.raw else {})


def plan_reading(data: AnnData, layer: str | None, notes: list[str]) -> Reading:
    """`data` may be a sample of the file's cells."""
    if 0 in data.shape:
        raise InputError(f"it has {counted(data.n_obs, 'cell')} and {counted(data.n_vars, 'gene')}")
    matrices = matrices_of(data)
    if layer is not None and layer not in matrices:
        raise InputError(unknown_name("layer", layer, matrices))

    def var_of(name: str) -> pd.DataFrame:
        return data.raw.var if name == "raw" and data.raw else data.var

    def judge(name: str) -> Values:
        # Antibodies are often normalised in another way than the genes beside them.
        genes = is_gene(var_of(name), [])
        matrix = matrices[name] if genes.all() else sparse.csr_matrix(matrices[name])[:, genes]
        return kind_of_values(matrix, _stated_logarithm(data, name))

    kinds = {name: judge(name) for name in ([layer] if layer else matrices)}
    layer = layer or _choose_matrix(matrices, kinds, notes)
    values, var = kinds[layer], var_of(layer)
    if not values.usable:
        raise InputError(f"{layer!r} has {values}, from which counts can't be had")
    kept = is_gene(var, notes)
    check_size(data.n_obs, int(kept.sum()), getattr(matrices[layer], "nnz", 0))
    genes = gene_table(var[kept], notes)
    if (are_gaps := _never_measured(matrices[layer])).any():
        notes.append(f"Left out {counted(are_gaps.sum(), 'gene')} with only missing values.")
        genes, kept = genes[~are_gaps[kept]], kept & ~are_gaps
    if len(repeated := genes.index[genes.index.duplicated()].unique()):
        notes.append(
            f"Counts were summed for {counted(len(repeated), 'gene name')} found more than once: "
            f"{some(repeated)}."
        )
    return Reading(layer, values, kept, genes)


def extract_counts(data: AnnData, layer: str | None, notes: list[str]) -> AnnData:
    """The genes' counts, with every cell in its place. `data` is unchanged but may be shared.

    `uns["matrix"]` says what was read. `uns["values"]` is "relative" if true counts can't be had.
    """
    reading = plan_reading(data, layer, notes)
    notes += reading.notes_on_values()
    counts = reading.counts(matrices_of(data)[reading.layer])
    return AnnData(counts, var=reading.var, uns=about(reading))


def about(reading: Reading) -> dict[str, str]:
    is_relative = reading.values.scale == "relative"
    return {"matrix": reading.describe()} | ({"values": "relative"} if is_relative else {})


def tidy(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Sort the indices, make them int32 and drop stored zeros, in place."""
    matrix.sum_duplicates()
    if not matrix.data.all():
        matrix.eliminate_zeros()
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def sum_columns(matrix: sparse.csr_matrix, names: pd.Index) -> sparse.csr_matrix:
    """One column for each name, where the name first occurs."""
    if names.is_unique:
        return matrix
    columns, distinct = names.factorize()
    parts = matrix.data.copy(), columns.astype(np.int32)[matrix.indices], matrix.indptr.copy()
    return tidy(sparse.csr_matrix(parts, shape=(matrix.shape[0], len(distinct))))


def _never_measured(matrix: Any) -> np.ndarray:
    has_gaps = np.isnan((matrix.data if sparse.issparse(matrix) else np.asarray(matrix)).sum())
    return all_gaps(sparse.csr_matrix(matrix)) if has_gaps else np.zeros(matrix.shape[1], bool)


def _stated_logarithm(data: AnnData, layer: str) -> str | None:
    """scanpy records its base, and Bioconductor's `logcounts` are to base 2."""
    record = data.uns.get("log1p")
    base = record.get("base") if isinstance(record, Mapping) else None
    stated = next((name for name, value in BASES.items() if value == base), None)
    return stated or ("log2" if layer == "logcounts" else None)


def _choose_matrix(matrices: dict[str, Any], kinds: dict[str, Values], notes: list[str]) -> str:
    listing = "; ".join(f"{name!r} has {kind}" for name, kind in kinds.items()) or "there is none"
    parts = [name for name in kinds if PART.fullmatch(name)]
    usable = [name for name, kind in kinds.items() if kind.usable and name not in parts]
    if {"X", "counts"} <= {*usable} and any(_same(matrices["X"], matrices[one]) for one in parts):
        usable.remove("X")
    if not usable:
        remedy = f"To use a part of the counts, name it with {setting('layer')}. " * bool(parts)
        raise InputError(
            f"no matrix holds counts or normalised counts ({listing}). {remedy}"
            "Save the file again with the counts."
        )
    most_genes = max(matrices[name].shape[1] for name in usable)

    def merit(name: str) -> tuple[bool, ...]:
        kind = kinds[name]
        is_uncut = matrices[name].shape[1] > MOST_GENES_CUT * most_genes
        return is_uncut, kind.are_counts, kind.scale == "counts", kind.scale != "relative"

    best = [name for name in usable if merit(name) == max(map(merit, usable))]
    chosen: str = next((name for name in ("X", "counts") if name in best), "")
    if not chosen:
        chosen = max(best, key=lambda name: matrices[name].shape[1])
        rivals = [name for name in best if matrices[name].shape == matrices[chosen].shape]
        if kinds[chosen].are_counts and not all(
            _same(matrices[chosen], matrices[n]) for n in rivals
        ):
            raise InputError(
                f"several matrices hold counts ({listing}). Name one with {setting('layer')}."
            )
    if chosen != "X":
        notes.append(f"Counts were taken from {chosen!r} ({listing}).")
    return chosen


def _same(first: Any, second: Any) -> bool:
    first, second = sample_of(first), sample_of(second)
    return first.shape == second.shape and not (first != second).nnz
