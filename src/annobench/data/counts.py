"""Finding the counts in a file, and putting them in the form that methods are promised."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.data.notes import counted, some
from annobench.data.tables import as_text, find_column
from annobench.errors import InputError, unknown_name
from annobench.limits import check_size

WHOLE = "counts"
FRACTIONAL = "fractional counts"
PER_CELL = "values scaled to the same total in each cell"
LOGGED = "log-normalised values"
NEGATIVE = "scaled values, some negative"
NOT_FINITE = "missing or infinite values"

LARGEST_LOG = 25  # log2 of counts per million stays under 20
SAMPLED_CELLS = 2000
VELOCITY_LAYERS = {"spliced", "unspliced", "ambiguous"}  # parts of the counts

GENE_COLUMNS = {
    "symbol": ["symbol", "gene_symbol", "gene_symbols", "feature_name", "gene_name", "gene_names",
               "gene_short_name", "hgnc_symbol", "mgi_symbol"],
    "ensembl_id": ["ensembl_id", "gene_ids", "gene_id", "ensembl", "ensembl_gene_id", "feature_id",
                   "accession", "id"],
}  # fmt: skip


def kind_of_values(matrix: Any) -> str:
    """What the numbers are, in words, judged on evenly spaced cells."""
    sample = sparse.csr_matrix(matrix[:: max(1, matrix.shape[0] // SAMPLED_CELLS)], dtype=float)
    values = sample.data[sample.data != 0]
    if not np.isfinite(values).all():
        return NOT_FINITE
    if (values < 0).any():
        return NEGATIVE
    is_whole = np.abs(values - values.round()) < 1e-4
    if is_whole.all():
        return WHOLE
    if values.max() < LARGEST_LOG and is_whole.mean() < 0.25:
        return LOGGED
    totals = np.asarray(sample.sum(axis=1))
    totals = totals[totals > 0]
    return PER_CELL if len(totals) > 1 and totals.std() < 0.01 * totals.mean() else FRACTIONAL


def extract_counts(data: AnnData, layer: str | None, notes: list[str]) -> AnnData:
    """The genes' counts, with every cell in its place. `data` is unchanged but may be shared."""
    if 0 in data.shape:
        raise InputError(f"it has {counted(data.n_obs, 'cell')} and {counted(data.n_vars, 'gene')}")
    matrices = {} if data.X is None else {"X": data.X}
    matrices |= dict(data.layers) | ({"raw": data.raw.X} if data.raw else {})
    if layer is None:
        layer = _choose_matrix(matrices, notes)
    elif layer not in matrices:
        raise InputError(unknown_name("layer", layer, matrices))
    var = data.raw.var if layer == "raw" and data.raw else data.var
    check_size(data.n_obs, len(var), getattr(matrices[layer], "nnz", 0))
    matrix = sparse.csr_matrix(matrices[layer], dtype=np.float32)
    if matrix.nnz and not (matrix.data.min() >= 0 and np.isfinite(matrix.data.max())):
        raise InputError(f"{layer!r} is not counts: it has negative, missing or infinite values")
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = tidy(matrix.copy())
    matrix, var = _keep_genes_only(matrix, var, notes)
    matrix, var = sum_repeated_genes(matrix, _gene_table(var), notes)
    return AnnData(tidy(matrix), var=var)


def tidy(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Sort the indices, make them int32 and drop stored zeros, in place."""
    matrix.sum_duplicates()
    if not matrix.data.all():
        matrix.eliminate_zeros()
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def sum_repeated_genes(
    matrix: sparse.csr_matrix, var: pd.DataFrame, notes: list[str]
) -> tuple[sparse.csr_matrix, pd.DataFrame]:
    """One column for each name, where the name first occurs."""
    is_repeat = var.index.duplicated()
    if not is_repeat.any():
        return matrix, var
    repeated = var.index[is_repeat].unique()
    notes.append(
        f"Counts were summed for {counted(len(repeated), 'gene name')} found more than once: "
        f"{some(repeated)}."
    )
    columns, names = var.index.factorize()
    summed = sparse.csr_matrix(
        (matrix.data.copy(), columns.astype(np.int32)[matrix.indices], matrix.indptr.copy()),
        shape=(matrix.shape[0], len(names)),
    )
    return tidy(summed), var[~is_repeat]


def _choose_matrix(matrices: dict[str, Any], notes: list[str]) -> str:
    kinds = {name: kind_of_values(matrix) for name, matrix in matrices.items()}
    usable = [name for name, kind in kinds.items() if kind == WHOLE]
    if "X" in usable or (kinds.get("X") == FRACTIONAL and VELOCITY_LAYERS.issuperset(usable)):
        return "X"
    usable = usable or [name for name, kind in kinds.items() if kind == FRACTIONAL]
    if not usable and kinds.get("X") == PER_CELL:
        notes.append(
            f"The file has no counts, only {PER_CELL}. They are used as counts, which suits "
            "methods that normalise but not the thinning of reads."
        )
        return "X"
    if not usable or not all(_same(matrices[usable[0]], matrices[name]) for name in usable[1:]):
        listing = "; ".join(f"{name!r} has {kind}" for name, kind in kinds.items())
        problem = "several matrices hold counts" if usable else "no matrix holds counts"
        raise InputError(
            f"{problem} ({listing or 'there is none'}). Name the one with raw counts as `layer`, "
            "or save the file again with them."
        )
    reason = f"X has {kinds['X']}" if "X" in kinds else "there is no X"
    notes.append(f"Counts were taken from {usable[0]!r}, since {reason}.")
    return usable[0]


def _same(first: Any, second: Any) -> bool:
    if first.shape != second.shape:
        return False
    return not (sparse.csr_matrix(first) != sparse.csr_matrix(second)).nnz


def _keep_genes_only(
    matrix: sparse.csr_matrix, var: pd.DataFrame, notes: list[str]
) -> tuple[sparse.csr_matrix, pd.DataFrame]:
    column = find_column(var, "feature_types", "feature_type", "type", "modality")
    if column is None:
        return matrix, var
    kinds = as_text(var[column])
    is_gene = kinds.str.casefold().isin(["gene expression", "gex", "rna"]).to_numpy()
    is_antibody = kinds.str.casefold().isin(["antibody capture", "adt"])
    if is_antibody.all():
        raise InputError("it has antibody features only, and no genes")
    # A column of the same name can hold biotypes, such as protein_coding.
    keep = is_gene | (kinds == "").to_numpy() if is_gene.any() else ~is_antibody.to_numpy()
    if keep.all():
        return matrix, var
    notes.append(
        f"Left out {counted((~keep).sum(), 'feature')} of a type other than genes: "
        f"{some(kinds[~keep].unique())}."
    )
    return matrix[:, keep], var[keep]


def _gene_table(var: pd.DataFrame) -> pd.DataFrame:
    genes = pd.DataFrame(index=pd.Index(as_text(var.index.to_series()).to_numpy()))
    if (genes.index == "").all():
        raise InputError("its genes have no names")
    for name, spellings in GENE_COLUMNS.items():
        if (column := find_column(var, *spellings)) is not None:
            values = as_text(var[column])
            if name == "symbol" or values.str.startswith("ENS").any():
                genes[name] = values.to_numpy()
    return genes
