"""The rules that findings.yaml names: checks on single types and on cost, and those on scores.

In the YAML, `data` and `methods` (by default all ten) choose the runs that a check is given.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from annobench.bench.evaluate.findings import Holds, NotRunError, Result, Tables
from annobench.bench.evaluate.noise import exceeds, means, units
from annobench.bench.papers.huang2021 import score_checks
from annobench.bench.papers.huang2021.panels import TOOLS
from annobench.bench.papers.huang2021.score_checks import (
    WORDS,
    Measured,
    UndecidedError,
    clauses,
    in_all,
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


def _by_size(chosen: Selection, cells: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Accuracy as (type, seed) x methods: on types of over `cells` on average, and the rest."""
    rows = runs_by_type(chosen.runs, chosen.tables["types"])
    is_large = rows.groupby("type")["cells"].transform("mean") > cells
    if is_large.all() or not is_large.any():
        raise NotRunError(f"No finished run has types on both sides of {cells} cells")
    large, small = (
        part.groupby(["type", units(part), "name"])["accuracy"].mean().unstack()
        for part in (rows[is_large], rows[~is_large])
    )
    return large, small


def large_types_above(chosen: Selection, cells: int, threshold: float) -> Measured:
    by_type = _by_size(chosen, cells)[0].groupby("type")
    passes = in_all([exceeds(values, threshold) for _, values in by_type])
    words = f"Lowest accuracy on a type of more than {cells} cells: {listed(by_type.mean().min())}"
    return clauses(passes, f"stays above {threshold}"), words


def small_types_drop(chosen: Selection, cells: int, these: list[str], margin: float) -> Measured:
    """Just `these` lose more than the margin."""
    large, small = (part.groupby("unit").mean() for part in _by_size(chosen, cells))
    drops = exceeds(large - small, margin)
    holds = clauses(drops.filter(these), "drops")
    holds |= clauses(~drops.drop(these, errors="ignore"), "holds")
    words = f"Accuracy lost on types of {cells} cells or fewer: {listed(means(large - small))}"
    return holds, words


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
    holds = clauses(worse >= share, f"confuses {what}")
    return holds, f"Share confused between {what}: {listed(worse)}"


def cheapest(chosen: Selection, these: list[str], column: str, least_sizes: int) -> Measured:
    """On the timed runs of the tasks that every method finished."""
    runs = chosen.runs[chosen.runs["launch"] != "forked"]
    runs = named(runs[~runs.groupby(TASK)["failed"].transform("any")])
    if (sizes := runs["level"].nunique()) < least_sizes:
        raise UndecidedError(f"timed runs that all finish at {least_sizes} sizes")
    if runs.groupby("level")["task"].nunique().min() < 2:
        raise UndecidedError("two or more timed runs at each size")
    costs = mean_cost(runs, column).sort_values()
    words = f"Geometric mean of {WORDS[column]} over {sizes} sizes: {listed(costs, ',.1f')}"
    cheaper, others = is_cheaper(runs, column), costs.index.drop(these, errors="ignore")
    holds: dict[str, Holds] = {}
    for name in costs.index.intersection(these):
        is_least = True if cheaper.loc[others, name].all() else None
        clause = f"{name} is below the others in {WORDS[column]}"
        holds[clause] = False if cheaper.loc[name, others].any() else is_least
    return holds, words


def costs_about(
    chosen: Selection, cells: int, column: str, value: float, factor: float
) -> Measured:
    runs = chosen.runs[(chosen.runs["launch"] != "forked") & ~chosen.runs["failed"]]
    runs = runs[runs["simulated_cells"] == cells]
    if runs.empty:
        raise UndecidedError(f"a timed run that finishes at {cells:,} cells")
    costs = mean_cost(named(runs), column)
    words = f"At {cells:,} cells, {WORDS[column]}: {listed(costs, ',.0f')}"
    # The paper's figures are for sizes "beyond" this one, so a lower cost here refutes nothing.
    if (costs < value / factor).any():
        raise UndecidedError(f"runs on more than {cells:,} cells", words)
    return bool((costs <= value * factor).all()), words


def _rule(measure: Callable[..., Measured]) -> Callable[..., Result]:
    def rule(
        tables: Tables,
        data: dict[str, Any],
        methods: list[str] | None = None,
        repaired: bool = False,
        at_face_value: bool = False,
        **arguments: Any,
    ) -> Result:
        wanted = Data(**data).repaired() if repaired else Data(**data)
        chosen = select(tables, wanted, methods or list(TOOLS.values()))
        if at_face_value:  # a single unit shows no noise, so any gap counts
            chosen = replace(chosen, runs=chosen.runs.assign(unit="all"))
        # The rules on cost leave out unfinished runs themselves.
        is_on_cost = measure in (cheapest, costs_about)
        waits = chosen.shortfalls + ([] if is_on_cost else stopped_by_us(chosen.runs))
        try:
            holds, measured = measure(chosen, **arguments)
        except UndecidedError as error:
            holds, measured, waits = None, error.measured, [*waits, error.waits_for]
        if waits:
            holds = dict.fromkeys(holds) if isinstance(holds, Mapping) else None
        noise = "a machine's noise" if is_on_cost else "the spread between seeds or datasets"
        waits_for = waits[0] if waits else f"a gap wider than {noise}"
        return Result(holds, measured, chosen.basis, waits_for, chosen.is_stand_in)

    return rule


RULES = {
    measure.__name__: _rule(measure)
    for measure in (
        *(score_checks.places, score_checks.above, score_checks.near, score_checks.above_average),
        *(score_checks.ahead, score_checks.beats, score_checks.fails, score_checks.loses),
        *(score_checks.disturbed, score_checks.hardest, score_checks.helps_few),
        *(large_types_above, small_types_drop, confuses, cheapest, costs_about),
    )
}
