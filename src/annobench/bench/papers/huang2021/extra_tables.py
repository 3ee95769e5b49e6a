"""The ranks of Figure 6 and the tests of Figure 1."""

import pandas as pd

from annobench.bench.evaluate.findings import Tables
from annobench.bench.evaluate.stored_study import StoredStudy
from annobench.bench.papers.huang2021.ranks import rank_methods
from annobench.bench.papers.huang2021.wilcoxon import wilcoxon_tests


def huang_tables(tables: Tables, study: StoredStudy) -> Tables:
    """The paper's panels join the engine's own ranks."""
    ranks = rank_methods(tables["scores"], tables["types"])
    parts = [part for part in (ranks, tables["ranks"]) if len(part)]
    return {
        "ranks": pd.concat(parts or [ranks], ignore_index=True),
        "wilcoxon": wilcoxon_tests(tables["scores"]),
    }
