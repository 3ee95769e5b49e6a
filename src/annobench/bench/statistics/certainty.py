"""The tables that say how sure a study's answers are."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annobench.bench.statistics.confidence_tables import (
    coverage_table,
    novelty_table,
    reliability_table,
)
from annobench.bench.statistics.inference import Evidence, infer
from annobench.bench.statistics.recommendation import recommend
from annobench.bench.statistics.runs import tested_runs
from annobench.bench.statistics.tallies import CellSummaries


def certainty_tables(
    scores: pd.DataFrame, reruns: pd.DataFrame, cells: CellSummaries, study: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """`study` is the manifest."""
    runs, pairs = tested_runs(scores), study.get("pairs", {})
    pieces = {name: " and ".join(sorted(pair["origins"])) for name, pair in pairs.items()}
    evidence = Evidence(cells, reruns, pieces)
    # Two parts of one study are no test of another study.
    within = [name for name, pair in pairs.items() if len(set(pair["origins"])) == 1]
    return infer(runs, evidence) | {
        "coverage": coverage_table(runs, cells.coverage),
        "novelty": novelty_table(runs, cells.novelty),
        "reliability": reliability_table(runs, cells.reliability),
        "recommendation": recommend(runs, evidence, study.get("budget", {}), within),
    }
