"""Picks the runs behind one of Huang's findings, and says what they fall short of."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

import pandas as pd
from pydantic import Field

from annobench.bench.evaluate.findings import NotRunError, Tables
from annobench.bench.papers.huang2021.panels import PACKAGES, PORTS, TOOLS, paper_panel
from annobench.bench.statistics.runs import OUR_LIMITS, comparable_runs
from annobench.support.notes import counted
from annobench.support.schema import Section

_SIMULATORS = {"splatter": "Splatter", "python": "the Python port of Splat"}
# A level that asks for far more genes than the query has tests nothing.
_LEAST_SHARE_OF_GENES = 0.9


LEAST_REAL_CELLS = 500  # in a query or a cross-validated dataset; the paper's smallest has 638


class Size(Section):
    cells: list[int]
    genes: int


class Data(Section):
    """What the paper used, what may stand in for it, and the least that can decide."""

    experiment: str
    paper: list[str]  # its datasets, pairs or simulation, by our names
    catalogue: dict[str, str] = Field(default_factory=dict)  # the entry behind each real dataset
    size: Size | None = None  # a simulation
    stand_ins: tuple[str, ...] = ()  # patterns for real data that serve if the paper's are missing
    levels: tuple[str, ...] = ()
    least_datasets: int = 0  # of real data
    across_studies: bool = False  # any pair of two studies may stand in
    least_seeds: int = 2  # of a simulation: one shows no spread
    least_cells: int = 0  # of a simulation's levels
    needs_paper: bool = False  # no stand-in can decide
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


def select(tables: Tables, data: Data, methods: list[str]) -> Selection:
    scores = tables["scores"]
    on_packages = paper_panel(scores) == "paper-packages"
    if data.needs_packages and not on_packages:
        raise NotRunError("This finding is about the R packages, and the study did not run on them")
    names = dict(zip(PACKAGES if on_packages else PORTS, TOOLS.values(), strict=True))
    runs = comparable_runs(scores[scores["experiment"] == data.experiment])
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
    is_paper, basis = _simulated(runs, data.size) if data.size else _real(runs, data, tables)
    if data.needs_paper and not is_paper:
        shortfalls.append(f"the paper's {'size' if data.size else 'data'}")
    shortfalls += _shortfalls(runs, data, methods)
    return Selection(
        runs, tables, f"{basis}; {'R packages' if on_packages else 'ports'}", shortfalls
    )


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
    entries = dict(tables["datasets"][["dataset", "catalogue"]].to_numpy())
    used = list(runs["dataset"].unique())
    is_paper = set(used) == set(data.paper) and data.catalogue.items() <= entries.items()
    what = "The paper's data" if is_paper else "Stand-in: other or subset data"
    return is_paper, f"{what} ({', '.join(used)})"


def _simulated(runs: pd.DataFrame, size: Size) -> tuple[bool, str]:
    cells, genes = sorted(set(runs["simulated_cells"])), runs["simulated_genes"].min()
    is_paper = set(size.cells) <= set(cells) and genes == size.genes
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
    if (count := len(_real_datasets(runs))) < data.least_datasets:
        size = f"{LEAST_REAL_CELLS} cells or more"
        found.append(f"{data.least_datasets} real datasets or pairs of {size}; there are {count}")
    if data.size and runs["simulation_seed"].nunique() < data.least_seeds:
        found.append(f"{data.least_seeds} seeds of the simulation")
    thinned = runs[runs["kind"] == "genes"]
    if (thinned["query_genes"] < _LEAST_SHARE_OF_GENES * thinned["level"].astype(float)).any():
        found.append("a query with enough genes for these levels")
    return found


def stopped_by_us(runs: pd.DataFrame) -> list[str]:
    """A limit of ours is not a method's failure, so such a run decides nothing."""
    names = runs.loc[runs["status"].isin(OUR_LIMITS), "name"].unique()
    return [f"higher limits on time or memory for {', '.join(names)}"] if len(names) else []
