"""Several references as one, with the genes of them all.

A zero for a gene that one study did not measure would mark that study's types. So each of its cells
borrows such genes from a cell of its type in another study, scaled to its own depth.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError
from annobench.genes.matching import match_genes
from annobench.genes.pairing import renamed
from annobench.io.counts import tidy
from annobench.support.notes import counted, some


def pool(references: Mapping[str, AnnData], notes: list[str]) -> AnnData:
    """`obs["group"]` tells apart the studies, and any groups within them."""
    if len(references) == 1:
        return next(iter(references.values()))
    parts, var = _with_shared_names(references)
    labels = _with_shared_spelling(references, notes)
    counts = [_spread(part, var.index) for part in parts]
    measured = [var.index.isin(part.var_names) for part in parts]
    rng, filled = np.random.default_rng(0), []
    for own, name in enumerate(references):
        matrix, lacks = counts[own], ~measured[own]
        for other in np.argsort([-genes.sum() for genes in measured], kind="stable"):
            if (lent := lacks & measured[other]).any():
                lender = counts[other][_lenders(labels[own], labels[other], rng)]
                matrix = matrix + _borrowed(
                    counts[own], lender, measured[own] & measured[other], lent, rng
                )
                lacks &= ~lent
        if lacking := int((~measured[own]).sum()):
            notes.append(
                f"{name} lacks {counted(lacking, 'gene')}, which its cells borrow from the others."
            )
        filled.append(matrix)
    groups = [
        f"{name} " + part.obs["group"].astype(str) if "group" in part.obs else [name] * part.n_obs
        for name, part in references.items()
    ]
    columns = {"cell_type": np.concatenate(labels), "group": np.concatenate(groups)}
    obs = pd.DataFrame(columns, dtype="category").rename(index=lambda row: f"pooled{row}")
    cells = AnnData(tidy(sparse.vstack(filled, format="csr", dtype=np.float32)), obs, var)
    for key in set.intersection(*(set(part.obsm) for part in parts)):
        if len({part.obsm[key].shape[1] for part in parts}) == 1:
            cells.obsm[key] = np.vstack([part.obsm[key] for part in parts])
    if any(part.uns.get("values") == "relative" for part in parts):
        cells.uns["values"] = "relative"
    return cells


def _with_shared_names(references: Mapping[str, AnnData]) -> tuple[list[AnnData], pd.DataFrame]:
    first, *others = references.items()
    parts, var = [first[1]], first[1].var
    for name, cells in others:
        try:
            match = match_genes(var, cells.var)
        except InputError as error:
            raise InputError(f"{name} can't be pooled with {first[0]}: {error}") from error
        new_names = pd.Series(match.reference, var.index)
        parts = [renamed(part, pd.Index(new_names[part.var_names].to_numpy())) for part in parts]
        parts.append(renamed(cells, match.query))
        var = pd.concat([part.var for part in parts])
        var = var[~var.index.duplicated()].fillna("")
    return parts, var


def _with_shared_spelling(references: Mapping[str, AnnData], notes: list[str]) -> list[np.ndarray]:
    """Types that differ only in case take the spelling of the first reference that has them."""
    spellings: dict[str, str] = {}
    labels = []
    for cells in references.values():
        types = cells.obs["cell_type"].astype(str)
        labels.append(types.str.casefold().map(spellings).fillna(types).to_numpy(object))
        spellings = {name.casefold(): name for name in set(labels[-1])} | spellings
    for place, name in enumerate(references):
        elsewhere = {one for other in labels[:place] + labels[place + 1 :] for one in set(other)}
        if own := sorted(set(labels[place]) - elsewhere):
            notes.append(f"Only {name} has the types {some(own, 12)}.")
    return labels


def _spread(cells: AnnData, genes: pd.Index) -> sparse.csr_matrix:
    columns = genes.get_indexer(cells.var_names)[cells.X.indices]
    return sparse.csr_matrix(
        (cells.X.data.copy(), columns, cells.X.indptr), (cells.n_obs, len(genes))
    )


def _lenders(ours: np.ndarray, theirs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each of our cells, one of theirs of its type, or of any if they have none."""
    chosen = rng.integers(len(theirs), size=len(ours))
    for name in sorted(set(ours) & set(theirs)):
        chosen[ours == name] = rng.choice(np.flatnonzero(theirs == name), (ours == name).sum())
    return chosen


def _borrowed(
    own: sparse.csr_matrix,
    lender: sparse.csr_matrix,
    shared: np.ndarray,
    lent: np.ndarray,
    rng: np.random.Generator,
) -> sparse.csr_matrix:
    depths = (own @ shared.astype(float)) / np.maximum(lender @ shared.astype(float), 1)
    expected = sparse.csr_matrix(sparse.diags(depths) @ lender.multiply(lent))
    expected.data = np.floor(expected.data + rng.random(expected.nnz))
    return expected
