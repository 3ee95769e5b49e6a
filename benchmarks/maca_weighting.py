"""ARI of each way to correct MACA's PlinerScore for the length of the marker lists.

    python benchmarks/maca_weighting.py --markers PanglaoDB.tsv.gz --species human DATA.h5ad ...

Labels are read from `cell_type`. Every rule sees the same clusterings, and each figure is the
mean over the seeds. S is the score, m the type's markers in the data, e those the cell expresses.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from annobench.data.genes import match_markers
from annobench.data.load import load_counts
from annobench.data.markers import read_markers
from annobench.methods.contract import Markers
from annobench.methods.maca import method
from annobench.methods.maca.clusterings import cluster
from annobench.methods.maca.consensus import label_clusters, vote
from annobench.methods.maca.scores import Scores, pliner
from annobench.methods.steps.marker_sets import MarkerSets

SEEDS = (0, 2, 3)


def decisions(scores: np.ndarray, share: np.ndarray, sizes: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "S": scores,
        "switch": method.released_decision(Scores(scores, share), sizes),
        "S e/m (maca)": scores * share,
        "S sqrt(e/m)": scores * np.sqrt(share),
        "S/e": scores / np.maximum(share * sizes, 1),
        "S/m": scores / sizes,
        "S/sqrt(m)": scores / np.sqrt(sizes),
    }


def measure(path: Path, lists: Markers) -> pd.Series:
    cells = load_counts(path, label="cell_type")
    markers = match_markers(lists, cells.var, keep_empty=True, as_published=True).markers
    sets = MarkerSets.find(markers, cells.var_names)
    kept = pd.Index(markers).isin(method.weigh_evidence(markers, cells, "pliner", False).types)
    scores = pliner(cells, sets)
    values = scores.values[:, kept]
    rules = decisions(values, scores.expressed_share[:, kept], sets.sizes[kept])
    rows = []
    for seed in SEEDS:
        released = method.annotate(markers, cells, released=True, seed=seed)
        labels = {"maca-released": released.labels.astype(str)}
        clusterings = cluster(values, method.RESOLUTIONS, method.NEIGHBOURS, seed)
        for rule, decision in rules.items():
            labels[rule], _ = vote(label_clusters(decision, clusterings, 0.5, released=False))
        truth = cells.obs["cell_type"]
        rows.append({rule: adjusted_rand_score(truth, found) for rule, found in labels.items()})
    return pd.DataFrame(rows).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--markers", required=True, type=Path)
    parser.add_argument("--species", default="human")
    args = parser.parse_args()
    lists = read_markers(args.markers, args.species).lists
    table = pd.DataFrame([measure(path, lists).rename(path.stem) for path in args.datasets])
    table.loc["mean"] = table.mean()
    print(table.to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    main()
