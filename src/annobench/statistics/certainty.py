"""The tables that say how sure a study's answers are."""

import pandas as pd

from annobench.statistics.cells import CellSummaries
from annobench.statistics.confidence import coverage_table, novelty_table
from annobench.statistics.inference import infer
from annobench.statistics.recommendation import Budget, recommend
from annobench.statistics.runs import comparable_runs


def certainty_tables(
    scores: pd.DataFrame, cells: CellSummaries, budget: Budget
) -> dict[str, pd.DataFrame]:
    runs = comparable_runs(scores)
    intervals, comparisons = infer(runs, cells)
    return {
        "intervals": intervals,
        "comparisons": comparisons,
        "coverage": coverage_table(runs, cells.coverage),
        "novelty": novelty_table(runs, cells.novelty),
        "recommendation": recommend(runs, cells, budget),
    }
