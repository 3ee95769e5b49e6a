"""Reads a league's pairs: a folder of h5ad files, and `pairs.json` with each pair's label maps."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import anndata
import numpy as np
from anndata import AnnData

HELD_OUT = ("lung", "brain", "immune cells")  # no setting of `adaptive` was chosen on these
# A word in a file's name -> its tissue.
TISSUES = {
    "immune": "immune cells",
    "tumour": "immune cells",
    "pbmc": "blood",
    "pancreas": "pancreas",
    "lung": "lung",
    "brain": "brain",
    "stomach": "stomach",
    "cellbench": "cell lines",
}


@dataclass(frozen=True)
class Pair:
    name: str
    tissue: str
    evidence: str  # shared with the pair's other direction
    reference: AnnData
    query: AnnData  # without labels
    truth: np.ndarray


def read_pairs(folder: Path, names: list[str] | None = None) -> Iterator[Pair]:
    read = cache(anndata.read_h5ad)
    for entry in json.loads((folder / "pairs.json").read_text()):
        if names and entry["name"] not in names:
            continue
        reference, query = (
            _side(read(folder / entry[one]), entry, one) for one in ("reference", "query")
        )
        truth, query.obs = query.obs["cell_type"].to_numpy(object), query.obs[[]]
        tissue = next(tissue for word, tissue in TISSUES.items() if word in entry["reference"])
        evidence = " and ".join(sorted([entry["reference"], entry["query"]]))
        yield Pair(entry["name"], tissue, evidence, reference, query, truth)


def common_types(pair: Pair) -> list[str]:
    """To leave out of the reference: the query's two commonest, if two other types remain."""
    known, sizes = set(pair.reference.obs["cell_type"]), Counter(pair.truth)
    common = [name for name, size in sizes.most_common() if name in known and size >= 20]
    return common[:2] if len(known) > 2 else []


def _side(cells: AnnData, entry: dict, side: str) -> AnnData:
    renames = entry[f"{side}_labels"]
    labels = cells.obs["cell_type"].astype(object).map(lambda name: renames.get(name, name))
    keep = labels.notna()
    for column, value in entry.get(f"{side}_subset", {}).items():
        keep &= cells.obs[column] == value
    # Some files are sorted by type, and name their cells after it.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(keep))
    obs = labels.iloc[rows].to_frame().set_axis([f"{side}{number}" for number in range(len(rows))])
    return AnnData(cells.X[rows], obs, cells.var)
