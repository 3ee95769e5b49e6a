"""The rules that findings.yaml names: checks on single types and on cost, and those on scores.

In the YAML, `data` and `methods` (by default all ten) choose the runs that a check is given.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from annobench.bench.evaluate.findings import NotRunError, Result, Tables
from annobench.bench.papers.huang2021 import score_checks
from annobench.bench.papers.huang2021.panels import TOOLS
from annobench.bench.papers.huang2021.score_checks import (
    WORDS,
    Measured,
    UndecidedError,
    listed,
    named,
)
from annobench.bench.papers.huang2021.selection import Data, Selection, select, stopped_by_us
from annobench.bench.statistics.rank_table import is_cheaper, mean_cost
from annobench.bench.statistics.runs import (
    RUN,
    TASK,
    runs_by_type,
)

# A margin of one standard deviation between seeds shows on 84% of them.
LEAST_AGREEING_SEEDS = 0.8


def _by_size(chosen: Selection, cells: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Accuracy as types x methods: for types of more than `cells` on average, and the rest."""
    rows = runs_by_type(chosen.runs, chosen.tables["types"])
    accuracy = rows.groupby(["type", "name"])["accuracy"].mean().unstack()
    large = rows.groupby("type")["cells"].mean() > cells
    if large.all() or not large.any():
        raise NotRunError(f"No finished run has types on both sides of {cells} cells")
    return accuracy[large], accuracy[~large]


def large_types_above(chosen: Selection, cells: int, threshold: float) -> Measured:
    lowest = _by_size(chosen, cells)[0].min()
    words = f"Lowest accuracy on a type of more than {cells} cells: {listed(lowest)}"
    return (lowest > threshold).all(), words


def small_types_drop(chosen: Selection, cells: int, these: list[str], margin: float) -> Measured:
    """Just `these` lose more than the margin."""
    large, small = _by_size(chosen, cells)
    lost = (large.mean() - small.mean()).sort_values(ascending=False)
    words = f"Accuracy lost on types of {cells} cells or fewer: {listed(lost)}"
    return set(lost.index[lost > margin]) == set(these), words


def confuses(chosen: Selection, kinds: dict[str, str], share: float) -> Measured:
    """Each method gives that share of one kind of cell the other's name. Kinds are patterns."""
    counts = chosen.runs[[*RUN, "name"]].merge(chosen.tables["confusion"], on=RUN)
    counts = counts[~counts["unseen"].astype(bool)]
    for kind in kinds.values():
        has_kind = counts["truth"].astype(str).str.contains(kind, case=False)
        counts = counts[has_kind.groupby(counts["dataset"]).transform("any").astype(bool)]
    truth, label = (
        [counts[column].astype(str).str.contains(kind, case=False) for kind in kinds.values()]
        for column in ("truth", "label")
    )
    what = " and ".join(kinds)
    if not all(rows.any() for rows in truth):
        raise UndecidedError(f"a reference and a query that both have {what}")
    shares = [
        (counts["cells"] * called)[true].groupby(counts["name"]).sum()
        / counts["cells"][true].groupby(counts["name"]).sum()
        for true, called in zip(truth, label[::-1], strict=True)
    ]
    worse = pd.concat(shares, axis=1).max(axis=1).reindex(chosen.runs["name"].unique())
    return (worse >= share).all(), f"Share confused between {what}: {listed(worse)}"


def cheapest(chosen: Selection, these: list[str], column: str, least_sizes: int) -> Measured:
    """On the fresh launches of the tasks that every method finished."""
    runs = chosen.runs[chosen.runs["launch"] == "fresh"]
    runs = named(runs[~runs.groupby(TASK)["failed"].transform("any")])
    if (sizes := runs["level"].nunique()) < least_sizes:
        raise UndecidedError(f"fresh runs that all finish at {least_sizes} sizes")
    costs = mean_cost(runs, column).sort_values()
    words = f"Geometric mean of {WORDS[column]} over {sizes} sizes: {listed(costs, ',.1f')}"
    cheaper, others = is_cheaper(runs, column), costs.index.drop(these, errors="ignore")
    theirs = costs.index.intersection(these)
    if cheaper.loc[theirs, others].any(axis=None):
        return False, words
    if not cheaper.loc[others, theirs].all(axis=None):
        raise UndecidedError("costs that differ by more than a machine's noise", words)
    return True, words


def costs_about(
    chosen: Selection, cells: int, column: str, value: float, factor: float
) -> Measured:
    runs = chosen.runs[(chosen.runs["launch"] == "fresh") & ~chosen.runs["failed"]]
    runs = runs[runs["simulated_cells"] == cells]
    if runs.empty:
        raise UndecidedError(f"a fresh run that finishes at {cells:,} cells")
    costs = mean_cost(named(runs), column)
    words = f"At {cells:,} cells, {WORDS[column]}: {listed(costs, ',.0f')}"
    return costs.between(value / factor, value * factor).all(), words


def _rule(measure: Callable[..., Measured]) -> Callable[..., Result]:
    def rule(
        tables: Tables,
        data: dict[str, Any],
        methods: list[str] | None = None,
        repaired: bool = False,
        **arguments: Any,
    ) -> Result:
        wanted = Data(**data).repaired() if repaired else Data(**data)
        chosen = select(tables, wanted, methods or list(TOOLS.values()))
        # The rules on cost leave out unfinished runs themselves.
        is_on_cost = measure in (cheapest, costs_about)
        waits = chosen.shortfalls + ([] if is_on_cost else stopped_by_us(chosen.runs))
        try:
            holds, measured = measure(chosen, **arguments)
        except UndecidedError as error:
            return Result(None, error.measured, chosen.basis, [*waits, error.waits_for][0])
        if (
            wanted.size
            and not is_on_cost
            and len(by_seed := _by_seed(measure, chosen, arguments)) > 1
        ):
            measured += f". It holds on {sum(by_seed)} of {len(by_seed)} seeds"
            if by_seed.count(bool(holds)) < LEAST_AGREEING_SEEDS * len(by_seed):
                waits.append("a margin wider than the spread between seeds")
        return Result(None if waits else bool(holds), measured, chosen.basis, "".join(waits[:1]))

    return rule


def _by_seed(measure: Callable[..., Measured], chosen: Selection, arguments: dict) -> list[bool]:
    found = []
    for _, runs in chosen.runs.groupby("simulation_seed"):
        with suppress(NotRunError):
            found.append(bool(measure(replace(chosen, runs=runs), **arguments)[0]))
    return found


RULES = {
    measure.__name__: _rule(measure)
    for measure in (
        *(score_checks.places, score_checks.above, score_checks.near, score_checks.above_average),
        *(score_checks.ahead, score_checks.beats, score_checks.fails, score_checks.loses),
        *(score_checks.disturbed, score_checks.hardest, score_checks.helps_few),
        *(large_types_above, small_types_drop, confuses, cheapest, costs_about),
    )
}
