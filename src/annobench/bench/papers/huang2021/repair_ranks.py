"""Each method's rank under one of the paper's designs, and under its repair."""

import pandas as pd

from annobench.bench.papers.huang2021.panels import paper_panel
from annobench.bench.papers.huang2021.ranks import rank_methods
from annobench.bench.statistics.runs import attempted

COLUMNS = ["design", "repair", "method", "rank", "rank_repaired"]
REPAIRS = {
    "intra": "donors",
    **{
        name: f"{name}_apart"
        for name in ("inter", "de_scale", "class_number", "rare_types", "unknown")
    },
}


def repair_ranks(scores: pd.DataFrame, types: pd.DataFrame) -> pd.DataFrame:
    """Both ranks are taken on the datasets and methods that the two designs share."""
    runs, panel, rows = attempted(scores), paper_panel(scores), []
    for design, repair in REPAIRS.items():
        both = runs[runs["experiment"].isin([design, repair])]
        case = [both["dataset"].str.removesuffix("-apart"), "method"]
        both = both[both.groupby(case)["experiment"].transform("nunique") == 2]
        if len(both):
            ranks = rank_methods(both, types)
            ranks = ranks[ranks["panel"] == panel]
            moves = ranks.pivot(index="method", columns="criterion", values="rank")
            moves = moves.reindex(columns=[design, repair]).dropna()
            rows += [(design, repair, *move) for move in moves.itertuples()]
    return pd.DataFrame(rows, columns=COLUMNS)
