"""MACA as one call on an AnnData."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError, unknown_name
from annobench.genes.marker_matching import match_markers
from annobench.genes.pairing import measured_genes, with_genes
from annobench.io.counts import plan_reading
from annobench.io.markers import marker_lists
from annobench.io.values import Values, kind_of_values
from annobench.methods.contract import Markers
from annobench.methods.maca.method import NEIGHBOURS, RESOLUTIONS, annotate
from annobench.support.notes import counted, some


def _chosen_matrix(adata: AnnData, layer: str | None, use_raw: bool) -> tuple[Any, pd.DataFrame]:
    if use_raw:
        if layer is not None:
            raise InputError("give `layer` or `use_raw=True`, not both")
        if adata.raw is None:
            raise InputError("`use_raw=True` was given, but `adata.raw` is empty")
        return adata.raw.X, adata.raw.var
    if layer is not None and layer not in adata.layers:
        raise InputError(unknown_name("layer", layer, adata.layers))
    if layer is None and adata.X is None:
        raise InputError("`adata.X` is empty; name the counts with `layer`")
    return adata.X if layer is None else adata.layers[layer], adata.var


def _as_query(matrix: Any, var: pd.DataFrame, is_logged: bool | None, notes: list[str]) -> AnnData:
    """In the contract's form. Logarithms are used as they are, as in the authors' package."""
    if not sparse.issparse(matrix):
        matrix = sparse.csr_matrix(matrix[:])  # the slice reads a backed matrix
    cells = AnnData(matrix)
    cells.var = var
    kind = kind_of_values(matrix)
    if kind.scale == "z_scores":
        raise InputError(
            f"MACA needs counts or log-normalised values, and the matrix has {kind}. "
            "Point to them with `layer` or `use_raw=True`."
        )
    is_logged = bool(kind.logarithm) if is_logged is None else is_logged
    reading = replace(plan_reading(cells, "X", notes), values=Values("fractional"))
    # The columns of a repeated gene are summed, which is right only before the logarithm.
    if is_logged and reading.genes.index.has_duplicates:
        counts = reading.counts(matrix.expm1()).log1p()
    else:
        counts = reading.counts(matrix)
    query = AnnData(counts, var=reading.var, uns={"values": "aligned"} if is_logged else {})
    return with_genes(query, measured_genes(query, None, notes))


def maca(
    adata: AnnData,
    markers: Markers | str | PathLike,
    *,
    score: str = "pliner",
    consensus_threshold: float = 0.5,
    min_votes: int = 1,
    reject: bool = True,
    resolutions: Sequence[float] = RESOLUTIONS,
    neighbours: Sequence[int] = NEIGHBOURS,
    species: str | None = None,
    tissue: str | Sequence[str] | None = None,
    layer: str | None = None,
    use_raw: bool = False,
    log_normalised: bool | None = None,
    key_added: str = "maca",
    seed: int = 0,
    copy: bool = False,
) -> AnnData | None:
    """Annotate cell types from marker genes with MACA (Xu et al. 2022).

    Parameters
    ----------
    adata
        Cells x genes, dense or sparse: counts, or log-normalised values. Keep all genes, not
        only the variable ones.
    markers
        A mapping from cell type to genes, or the path of a marker file: CSV, GMT, YAML, or
        PanglaoDB or CellMarker as published. A type needs five of its markers in the data, or
        half of its list; a warning names the types that are left out.
    score
        "pliner", "aucell", "cim" or "ding".
    consensus_threshold
        The share of a cluster's cells that must agree on its type.
    min_votes
        Cells whose type has the votes of fewer clusterings get none. The paper suggests 7 of 9.
    reject
        Leave novel cells, which show the markers of no list clearly, without a type.
    resolutions, neighbours
        There is a Louvain clustering for each pair of these. A cell is one of its own neighbours.
    species, tissue
        Which markers to take from a file. One that covers "human" and "mouse" needs `species`.
    layer
        Use this layer in place of `X`.
    use_raw
        Use `adata.raw` in place of `X`.
    log_normalised
        Whether the values are log-normalised already. By default the values decide.
    key_added
        The name under which the results are stored.
    seed
        The same seed gives the same result.
    copy
        Annotate and return a copy, and leave `adata` as it is.

    Returns
    -------
    AnnData or None
        The copy, if `copy`. These fields are set:

        - ``obs[key_added]``: the cell type, missing where there is none.
        - ``obs[key_added + "_status"]``: "sure", "doubtful", "novel" or "empty".
        - ``obs[key_added + "_nearest"]``: the best type, whatever the doubt.
        - ``obs[key_added + "_votes"]``: how many clusterings gave that answer.
        - ``obs[key_added + "_label1"]``: the cell's own best type, before any clustering.
        - ``obsm[key_added + "_scores"]``: cells x types.
        - ``uns[key_added]``: ``types`` (those columns' names), ``params`` and ``notes``.

    Examples
    --------
    >>> annobench.maca(adata, {"B cell": ["MS4A1", "CD79A"], "T cell": ["CD3D", "CD3E"]})
    >>> adata.obs["maca"].value_counts()
    """
    if adata.n_obs == 0:
        raise InputError("`adata` has no cells")
    notes: list[str] = []
    lists = marker_lists(markers, species, tissue, notes)
    query = _as_query(*_chosen_matrix(adata, layer, use_raw), log_normalised, notes)
    match = match_markers(lists, query.var, keep_empty=True)
    params: dict[str, Any] = {
        "score": score,
        "consensus_threshold": consensus_threshold,
        "min_votes": min_votes,
        "reject": reject,
        "resolutions": np.atleast_1d(resolutions).tolist(),
        "neighbours": np.atleast_1d(neighbours).tolist(),
        "seed": seed,
    }
    prediction = annotate(match.markers, query, **params)
    scores, details = prediction.scores, prediction.details
    assert scores is not None
    assert details is not None
    if left_out := [name for name in lists if name not in scores]:
        warnings.warn(
            f"MACA left out {counted(len(left_out), 'cell type')} with too few markers in the "
            f"data: {some(left_out)}",
            stacklevel=2,
        )

    if copy:
        adata = adata.to_memory(copy=True) if adata.isbacked else adata.copy()
    adata.obs[key_added] = pd.Categorical(prediction.labels)
    adata.obs[f"{key_added}_status"] = details["status"].array
    adata.obs[f"{key_added}_nearest"] = pd.Categorical(details["nearest"])
    adata.obs[f"{key_added}_votes"] = details["votes"].to_numpy()
    adata.obs[f"{key_added}_label1"] = pd.Categorical(details["label1"])
    # An array, since a column such as "NK/T cells" can't be saved in an .h5ad file.
    adata.obsm[f"{key_added}_scores"] = scores.to_numpy()
    adata.uns[key_added] = {
        "types": list(scores.columns),
        "params": params | {"log_normalised": "values" in query.uns},
        "notes": notes + match.notes,
    }
    return adata if copy else None
