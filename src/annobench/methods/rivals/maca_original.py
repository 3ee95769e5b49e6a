"""The authors' MACA package (Xu et al. 2022), in the environment of its time."""

from __future__ import annotations

import MACA
import numpy as np
from anndata import AnnData
from rival_steps import log_normalised

NO_TYPE = "unassigned"


def annotate(
    markers: dict[str, list[str]], query: AnnData, resolutions: list[float], neighbours: list[int]
) -> list[str | None]:
    # Under stand-in names, so that no type can pass for the package's word for none.
    lists = {f"type {number}": genes for number, genes in enumerate(markers.values())}
    names = dict(zip(lists, markers))  # noqa: B905
    values = log_normalised(query)
    listed = np.intersect1d([gene for genes in lists.values() for gene in genes], values.var_names)
    _, labels = MACA.singleMACA(values[:, listed].copy(), lists, res=resolutions, n_neis=neighbours)
    return [None if label == NO_TYPE else names[label] for label in labels]
