"""The league's picture and tables from a table of pairs' scores alone, with no study behind it."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
from matplotlib import rc_context

from annobench.bench.report.figures.by_kind import league_drawing
from annobench.bench.report.gallery import save
from annobench.bench.report.league_table import league_table
from annobench.bench.report.paper_tables import write_league_tables
from annobench.bench.statistics.standings import standings
from annobench.support.figure_style import RC

__all__ = ["league_table", "write_league"]


def write_league(pair_scores: pd.DataFrame, folder: Path, own: Collection[str] = ()) -> None:
    """`league` as PNG, PDF, CSV, Markdown and LaTeX. The picture marks the methods in `own`."""
    table = standings(pair_scores)
    with rc_context(RC):
        save(league_drawing(table, own), folder)
    write_league_tables(table, folder)
