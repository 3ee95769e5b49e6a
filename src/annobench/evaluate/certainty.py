"""The tables that say how sure a study's answers are."""

import pandas as pd

from annobench.evaluate.cells import CellSummaries
from annobench.evaluate.confidence import coverage_table, novelty_table
from annobench.evaluate.inference import infer
from annobench.evaluate.recommendation import Budget, recommend
from annobench.evaluate.runs import comparable_runs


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
