"""The league table: every reference method on each real pair, through `annobench.annotate`.

    python benchmarks/league.py FOLDER_WITH_PAIRS_JSON OUT [--methods M ...] [--pairs P ...]

Each run is kept in OUT, so the command resumes. It prints the table, and draws OUT/league.png.
`--left-out` runs the tasks in which the reference lacks a common type instead. A method may carry
parameters, as in `adaptive,adapt=false`.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from league_pairs import HELD_OUT, common_types, read_pairs
from league_picture import draw

import annobench
from annobench.bench.metrics import calibration, labels, open_set
from annobench.errors import InputError
from annobench.methods.record import built_in_methods

LEAST_UNSEEN = 20  # cells, for a pair to have an open-set score
NEAR = 0.02
METHODS = [
    *("adaptive", "cp-py", "rpc-py", "singler-py", "singler-legacy-py", "seurat-py", "scmap-py"),
    *("chetah-py", "scid-py", "singlecellnet-py", "garnett-py", "svm", "logistic", "knn", "mlp"),
    *("celltypist", "symphony", "harmony-knn", "xgboost"),
]


def run(pair, method: str, left_out: str | None) -> dict:
    name, *settings = method.split(",")
    params = {key: yaml.safe_load(value) for key, value in (one.split("=") for one in settings)}
    spec = built_in_methods()[name]
    reference = pair.reference[pair.reference.obs["cell_type"] != left_out].copy()
    # Every method is made to answer, so that accuracy compares like with like.
    forced = {"reject": False} if "reject" in spec.params else {}
    row = {"method": method, "pair": pair.name, "tissue": pair.tissue, "evidence": pair.evidence}
    try:
        result = annobench.annotate(
            pair.query, reference, method=name, copy=True, **forced | params
        )
    except InputError as error:
        return row | {"error": str(error)}
    cells = result.obs.rename(columns=lambda column: column.removeprefix("annobench_"))
    cells["label"], cells["truth"] = cells["annobench"].astype(object), pair.truth
    cells["unseen"] = ~cells["truth"].isin(reference.obs["cell_type"])
    known = cells[~cells["unseen"]]
    if left_out:
        cells = cells[~cells["unseen"] | (cells["truth"] == left_out)]
        row["novelty_auroc"] = open_set.novelty_auroc(cells)
        if "status" in cells:
            row["found_novel"] = (cells["status"][cells["unseen"]] == "novel").mean()
        return row
    row |= {"accuracy": labels.accuracy(known), "macro_f1": labels.macro_f1(known)}
    row["seconds"] = result.uns["annobench"]["seconds"]
    if cells["unseen"].sum() >= LEAST_UNSEEN:
        row["open_set"] = open_set.open_set(cells)
    if spec.probabilities:
        row["calibration"] = calibration.calibration_error(
            known.assign(probability=known["confidence"])
        )
        row["confidence_gap"] = abs(known["confidence"].mean() - row["accuracy"])
    if "status" in cells:
        row["false_novel"] = (known["status"] == "novel").mean()
    return row


def kept_run(out: Path, pair, method: str, left_out: str | None) -> dict:
    number = [None, *common_types(pair)].index(left_out)
    path = out / method / f"{pair.name}-{number}.json"
    if not path.exists():
        row = run(pair, method, left_out)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(row, default=float))
    return json.loads(path.read_text())


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """Means over the pairs on which a method ran, and the median of its seconds."""
    by_method = rows.groupby("method")
    table = by_method.mean(numeric_only=True)
    score = "accuracy" if "accuracy" in rows else "novelty_auroc"
    held = rows[rows["tissue"].isin(HELD_OUT)]
    table["held_out"] = held.groupby("method")[score].mean()
    # Both directions of a pair are one piece of evidence.
    table["by_evidence"] = (
        rows.groupby(["method", "evidence"])[score].mean().groupby("method").mean()
    )
    table["runs"] = by_method[score].count()
    if score == "accuracy":
        best = rows.groupby("pair")["accuracy"].transform("max")
        table["near_best"] = (rows["accuracy"] >= best - NEAR).groupby(rows["method"]).sum()
        table["seconds"] = by_method["seconds"].median()
    return table.sort_values(score, ascending=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--pairs", nargs="+")
    parser.add_argument("--left-out", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = pd.DataFrame(
        kept_run(options.out, pair, method, left_out)
        for pair in read_pairs(options.folder, options.pairs)
        for left_out in (common_types(pair) if options.left_out else [None])
        for method in options.methods
    )
    print(summary(rows).round(3).to_string())
    if not options.left_out:
        by_pair = rows.pivot(index="pair", columns="method", values="accuracy")
        print(np.round(by_pair.loc[rows["pair"].unique()], 2).to_string())
        draw(rows, options.out / "league.png")


if __name__ == "__main__":
    main()
