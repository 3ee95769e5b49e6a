"""Fits the weights of `adaptive`'s confidence and novelty, on the tissues that are not held out.

python benchmarks/adaptive_doubt.py FOLDER_WITH_PAIRS_JSON
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from league_pairs import HELD_OUT, common_types, read_pairs
from sklearn.linear_model import LogisticRegression

from annobench.genes.pairing import pair_up
from annobench.io.load import counts_of
from annobench.methods.adaptive import method, novelty

MOST_CELLS = 1500
FALSE_NOVEL = 0.03


def judged(pair, left_out=None):
    reference = pair.reference[pair.reference.obs["cell_type"] != left_out]
    query = counts_of(pair.query[:MOST_CELLS].copy(), label=None)
    sides = pair_up(counts_of(reference.copy(), label="cell_type"), query)
    fitted, truth = method.Adaptive(sides.reference, sides.query), pair.truth[:MOST_CELLS]
    cells = fitted.evidence.assign(**fitted.judge(sides.query.X[:, fitted.genes]))
    return cells.assign(
        task=f"{pair.name} without {left_out}",
        is_whole=left_out is None,
        is_known=pd.Series(truth).isin(fitted.types),
        is_left_out=truth == left_out,
        is_right=fitted.types[cells["best"]] == truth,
    )


def fit(cells, names, outcome, groups):
    """Each group of cells weighs the same."""
    names = [name for name in names if name != "constant"]
    weights = 100 / cells.groupby(groups)[outcome].transform("size")
    model = LogisticRegression(C=10).fit(cells[names], cells[outcome], weights)
    return pd.Series([*model.intercept_, *model.coef_[0]], ["constant", *names])


def main(folder: Path) -> None:
    pairs = (pair for pair in read_pairs(folder) if pair.tissue not in HELD_OUT)
    cells = pd.concat(judged(pair, name) for pair in pairs for name in [None, *common_types(pair)])
    whole = cells[cells["is_whole"] & cells["is_known"]]
    print(fit(whole, method.CONFIDENCE, "is_right", ["task"]).round(2).to_dict())
    either = cells[cells["is_known"] | cells["is_left_out"]]
    weights = fit(either, novelty.WEIGHTS, "is_left_out", ["task", "is_left_out"])
    odds = (whole[weights.index[1:]] @ weights[1:]).to_numpy()
    each = 1 / whole.groupby("task")["task"].transform("size").to_numpy()
    weights["constant"] = -np.quantile(odds, 1 - FALSE_NOVEL, weights=each, method="inverted_cdf")
    print(weights.round(2).to_dict())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
