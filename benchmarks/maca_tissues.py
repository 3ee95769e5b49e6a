"""`maca` beside `maca-released`, by tissue, on the grouping of cells (ARI) and on their names.

    python benchmarks/maca_tissues.py FOLDER_OF_H5AD PanglaoDB_markers_27_Mar_2020.tsv.gz

A name is right if the Cell Ontology has it as the authors' type, or above or below that. The last
table leaves the list of each dataset's commonest type out, with the lists related to it.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from league_pairs import TISSUES
from sklearn.metrics import adjusted_rand_score

from annobench.genes.marker_matching import match_markers
from annobench.genes.pairing import measured_genes, with_genes
from annobench.io.load import load_counts
from annobench.io.markers import read_markers
from annobench.labels.ontology import CellOntology
from annobench.methods.maca.method import annotate

SEEDS = (0, 2, 3)
MICE = ("tm_", "mca_", "mouse", "brain_")
RELATED = ("exact", "ancestor", "descendant")
ONTOLOGY = CellOntology({})


@cache
def relation(truth: str, label: str | None) -> str:
    terms = (None if name is None else ONTOLOGY.find(name, {})[0] for name in (truth, label))
    return ONTOLOGY.relation(*terms)


def datasets(folder: Path, database: Path):
    """Each one's tissue, name, cells, labels and marker lists."""
    lists = {species: read_markers(database, species).lists for species in ("human", "mouse")}
    for path in sorted(folder.glob("*.h5ad")):
        tissue = next(tissue for word, tissue in TISSUES.items() if word in path.name)
        if tissue == "brain":  # kinds of interneuron, which PanglaoDB does not tell apart
            continue
        cells = load_counts(path, label="cell_type")
        cells = with_genes(cells, measured_genes(cells, None, []))
        own = lists["mouse" if any(word in path.name for word in MICE) else "human"]
        truth = cells.obs["cell_type"].astype(str)
        yield tissue, path.stem, cells, truth, own
        if "zheng" in path.name:  # as in the paper's Table 1
            merged = truth.mask(truth.str.match("CD[48]"), "T cell")
            yield tissue, f"{path.stem}, T cells merged", cells, merged, own


def scores(truth: pd.Series, labels: np.ndarray) -> dict[str, float]:
    relations = pd.Series(map(relation, truth, labels))
    relations = relations[relations != "truth_unmapped"]
    ari = adjusted_rand_score(truth, labels.astype(str))
    return {"ari": ari, "names": relations.isin(RELATED).mean()}


def main(folder: Path, database: Path) -> None:
    rows, missing = [], []
    for tissue, name, cells, truth, lists in datasets(folder, database):
        for method, released in (("maca-released", True), ("maca", False)):
            match = match_markers(lists, cells.var, keep_empty=released, as_published=released)
            for seed in SEEDS:
                answer = annotate(match.markers, cells, released=released, seed=seed)
                row = {"tissue": tissue, "dataset": name, "method": method}
                rows.append(row | scores(truth, answer.labels))
        is_right = pd.Series(map(relation, truth, answer.labels)).isin(RELATED).to_numpy()
        if is_right.any():
            common = truth[is_right].mode()[0]
            others = {k: v for k, v in match.markers.items() if relation(common, k) not in RELATED}
            status = annotate(others, cells).details["status"][(truth == common).to_numpy()]
            found = {"missing type": status, "named rightly": answer.details["status"][is_right]}
            missing += [
                one.value_counts(normalize=True).to_dict() | {"cells": kind}
                for kind, one in found.items()
            ]
    table = pd.DataFrame(rows)
    for index in (["tissue", "dataset"], "tissue"):
        print(table.pivot_table(["ari", "names"], index, "method").round(3).to_string())
    statuses = pd.DataFrame(missing).fillna(0).groupby("cells").agg(["mean", "max"])
    print(statuses.round(3).to_string())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
