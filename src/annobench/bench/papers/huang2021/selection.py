"""Picks the runs behind one of Huang's findings, and says what they fall short of."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

import pandas as pd

from annobench.bench.evaluate.findings import NotRunError, Tables
from annobench.bench.papers.huang2021.panels import PACKAGES, PORTS, TOOLS
from annobench.bench.statistics.runs import OUR_LIMITS, TASK, comparable_runs
from annobench.support.notes import counted
from annobench.support.schema import Section

_SIMULATORS = {"splatter": "Splatter", "python": "the Python port of Splat"}
# A level that asks for far more genes than the query has tests nothing.
_LEAST_SHARE_OF_GENES = 0.9


LEAST_REAL_CELLS = 500  # in a query or a cross-validated dataset; the paper's smallest has 638
# The paper's Table 2: each dataset's catalogue entry, cells and types.
TABLE_2 = {
    "pbmc-sorted": ("zheng-sorted", 91_649, 7),
    "pbmc-3k": ("pbmc-3k", 2_467, 6),
    "pancreas-celseq2": ("panc8", 2_285, 13),
    "pancreas-fluidigm": ("panc8", 638, 13),
    "tm-full-smartseq2": ("tabula-muris-facs", 24_622, 37),
    "tm-full-10x": ("tabula-muris-droplet", 20_000, 32),
    "tm-lung-smartseq2": ("tabula-muris-facs", 1_563, 10),
    "tm-lung-10x": ("tabula-muris-droplet", 1_303, 8),
}


class Size(Section):
    cells: list[int]
    genes: int


class Data(Section):
    """What the paper used, what may stand in for it, and the least that can decide."""

    experiment: str
    paper: list[str]  # its datasets, pairs or simulation, by our names
    real: tuple[str, ...] = ()  # the datasets of Table 2 that those are, or are made of
    size: Size | None = None  # a simulation
    stand_ins: tuple[str, ...] = ()  # patterns for real data that serve if the paper's are missing
    levels: tuple[str, ...] = ()
    least_datasets: int = 0  # of real data
    across_studies: bool = False  # any pair of two studies may stand in
    least_seeds: int = 2  # of a simulation: one shows no spread
    least_cells: int = 0  # of a simulation's levels
    least_repeats: int = 1
    least_depth: int = 0  # counts in a cell of a stand-in's query
    needs_paper: bool = False  # no stand-in can decide
    any_levels: bool = False  # a part of the paper's series of sizes is still its simulation
    needs_packages: bool = False

    def repaired(self) -> "Data":
        """The same simulation, with the query's cells drawn apart from the reference's."""
        names = [f"{name}-apart" for name in self.paper]
        return self.model_copy(update={"experiment": f"{self.experiment}_apart", "paper": names})


@dataclass(frozen=True)
class Selection:
    runs: pd.DataFrame  # comparable runs, with the paper's name for the method in `name`
    tables: Tables
    basis: str
    shortfalls: list[str]  # what a verdict waits for
    is_stand_in: bool
    on_packages: bool


def select(
    tables: Tables, data: Data, methods: list[str], on_packages: bool | None = None
) -> Selection:
    """From the packages or from the ports, never both: whichever fall short in less.

    If both will do, it is the packages.
    """
    scores = tables["scores"]
    runs = comparable_runs(scores[scores["experiment"] == data.experiment])
    runs = runs.assign(repeat=runs["repeat"].astype(float).fillna(1))  # a plain pair has no number
    if data.needs_packages and not runs["method"].isin(PACKAGES).any():
        raise NotRunError("This finding is about the R packages, and the study did not run on them")
    sides = [True] if data.needs_packages else [True, False]
    found, lacking = [], NotRunError()
    for side in sides if on_packages is None else [on_packages]:
        try:
            found.append(_select(runs, tables, data, methods, side))
        except NotRunError as error:
            lacking = error
    if not found:
        raise lacking
    return min(found, key=lambda one: (len(one.shortfalls), -one.runs["name"].nunique()))


def _select(
    runs: pd.DataFrame, tables: Tables, data: Data, methods: list[str], on_packages: bool
) -> Selection:
    names = dict(zip(PACKAGES if on_packages else PORTS, TOOLS.values(), strict=True))
    runs = runs.assign(name=runs["method"].map(names))
    runs = _on_datasets(runs[runs["name"].notna()], data, tables)
    if data.levels:
        runs = runs[runs["level"].isin(data.levels)]
    runs = runs[runs["name"].isin(methods)]
    if runs.empty:
        levels = f" at {', '.join(data.levels)}" if data.levels else ""
        who = "the paper's methods" if len(methods) == len(TOOLS) else ", ".join(methods)
        raise NotRunError(f"No run of {who} in {data.experiment}{levels} on {_wanted(data)}")
    if data.experiment == "aligned":  # most ports model counts, and can't take such values
        runs = runs[~runs["method"].isin(_never_applicable(runs))]
        methods = list(runs["name"].unique())
    enough = _large_enough(runs, data)
    shortfalls = [] if len(enough) else [_too_small(data)]
    runs = enough if len(enough) else runs
    is_paper, basis = (
        _simulated(runs, data.size, data.any_levels) if data.size else _real(runs, data, tables)
    )
    if data.needs_paper and not is_paper:
        shortfalls.append(f"the paper's {'size' if data.size else 'data'}")
    if not is_paper and runs["dataset"].nunique() > 1:  # the paper counts its own as independent
        runs = runs.assign(unit=runs["dataset"].map(_evidence(tables)).fillna(runs["dataset"]))
    shortfalls += _shortfalls(runs, data, methods)
    if data.least_depth and not is_paper and _depth(runs, tables) < data.least_depth:
        shortfalls.append(
            f"full-length reads like the paper's, with {data.least_depth:,} counts a cell"
        )
    basis += "; R packages" if on_packages else "; ports"
    return Selection(runs, tables, basis, shortfalls, not is_paper, on_packages)


def _evidence(tables: Tables) -> dict[str, str]:
    """Datasets and pairs that share cells have the same value, and count as one."""
    parts = tables["datasets"][["dataset", "evidence"]], tables["pairs"][["pair", "evidence"]]
    return {name: evidence for part in parts for name, evidence in part.to_numpy()}


def _depth(runs: pd.DataFrame, tables: Tables) -> float:
    """The mean counts of a cell at the richest level, in the shallowest query. 0 if not known."""
    tasks = runs.drop_duplicates(TASK)[[*TASK, "query_cells"]]
    if tables["gene_totals"].empty:
        return 0
    bins = tasks.merge(tables["gene_totals"], on=TASK)
    counts = bins["genes"] * 10 ** bins["log10_total"] / bins["query_cells"]
    depths = counts.groupby([bins["dataset"], bins["task"]]).sum().groupby("dataset").max()
    return depths.min() if len(depths) else 0


def _wanted(data: Data) -> str:
    return "real data" if "*" in data.stand_ins else " or ".join(data.paper)


def _on_datasets(runs: pd.DataFrame, data: Data, tables: Tables) -> pd.DataFrame:
    chosen = set(data.paper)
    if not chosen <= set(runs["dataset"]):
        chosen |= {
            name
            for name in _real_datasets(runs)
            if any(fnmatchcase(name, pattern) for pattern in data.stand_ins)
        }
        if data.across_studies:
            chosen |= set(tables["pairs"].query("across_studies == True")["pair"])
    return runs[runs["dataset"].isin(chosen)]


def _never_applicable(runs: pd.DataFrame) -> pd.Index:
    declined = runs["status"].eq("not_applicable").groupby(runs["method"]).all()
    return declined.index[declined & ~declined.all()]


def _large_enough(runs: pd.DataFrame, data: Data) -> pd.DataFrame:
    """A task that a method declines is no score of 0: its dataset is left out for all."""
    cells = runs["query_cells"] + runs["reference_cells"].where(runs["kind"] == "folds", 0)
    is_small = runs["simulator"].isna() & (cells < LEAST_REAL_CELLS)
    unfit = (is_small | (runs["status"] == "not_applicable")).groupby(runs["dataset"]).any()
    return runs[~runs["dataset"].map(unfit) & ~(runs["simulated_cells"] < data.least_cells)]


def _too_small(data: Data) -> str:
    cells = data.least_cells if data.size else LEAST_REAL_CELLS
    return f"data {f'of {cells:,} cells or more ' if cells else ''}that every method can take"


def _real_datasets(runs: pd.DataFrame) -> list[str]:
    return list(runs.loc[runs["simulator"].isna(), "dataset"].unique())


def _real(runs: pd.DataFrame, data: Data, tables: Tables) -> tuple[bool, str]:
    ours = tables["datasets"].set_index("dataset")[["catalogue", "cells", "types"]]
    same = {name for name, *facts in ours.itertuples() if tuple(facts) == TABLE_2.get(name)}
    used = list(runs["dataset"].unique())
    is_paper = set(used) == set(data.paper) and same.issuperset(data.real)
    what = "The paper's data" if is_paper else "Stand-in: other or subset data"
    return is_paper, f"{what} ({', '.join(used)})"


def _simulated(runs: pd.DataFrame, size: Size, any_levels: bool) -> tuple[bool, str]:
    cells, genes = sorted(set(runs["simulated_cells"])), runs["simulated_genes"].min()
    has_cells = set(cells) <= set(size.cells) if any_levels else set(size.cells) <= set(cells)
    is_paper = has_cells and genes == size.genes
    what = "The paper's simulation and size" if is_paper else "Stand-in: a resized simulation"
    span = " to ".join(dict.fromkeys(f"{count:,.0f}" for count in (cells[0], cells[-1])))
    repeats = f", {counted(runs['simulation_seed'].nunique(), 'seed')}"
    simulator = _SIMULATORS[runs["simulator"].iloc[0]]
    return is_paper, f"{what} ({span} cells x {genes:,.0f} genes{repeats}), by {simulator}"


def _shortfalls(runs: pd.DataFrame, data: Data, methods: list[str]) -> list[str]:
    found = []
    if absent := [name for name in methods if name not in set(runs["name"])]:
        found.append(f"runs of {', '.join(absent)}")
    if absent := [level for level in data.levels if level not in set(runs["level"])]:
        found.append(f"the level {', '.join(absent)}")
    real = runs.loc[runs["simulator"].isna(), "unit" if "unit" in runs else "dataset"]
    if (count := real.nunique()) < data.least_datasets:
        size = f"{LEAST_REAL_CELLS} cells or more that share no cells"
        found.append(f"{data.least_datasets} real datasets or pairs of {size}; there are {count}")
    if data.size and runs["simulation_seed"].nunique() < data.least_seeds:
        found.append(f"{data.least_seeds} seeds of the simulation")
    if runs["repeat"].nunique() < data.least_repeats:
        found.append(f"{data.least_repeats} repeats")
    thinned = runs[runs["kind"] == "genes"]
    if (thinned["query_genes"] < _LEAST_SHARE_OF_GENES * thinned["level"].astype(float)).any():
        found.append("a query with enough genes for these levels")
    return found


def stopped_by_us(runs: pd.DataFrame) -> list[str]:
    """A limit of ours is not a method's failure, so such a run decides nothing."""
    names = runs.loc[runs["status"].isin(OUR_LIMITS), "name"].unique()
    return [f"higher limits on time or memory for {', '.join(names)}"] if len(names) else []
