"""Picks what the MACA paper's findings rest on, and says whether it is enough to decide one."""

from collections.abc import Callable, Mapping

import pandas as pd

from annobench.bench.evaluate.findings import Holds, NotRunError, Result, Tables
from annobench.bench.papers.maca2022 import published
from annobench.support.notes import counted, some

LEAST_DATASETS = len(published.DATASETS)
LEAST_CELLS = 1_000
LEAST_GENES = 10_000

# Of one row for each dataset, indexed by its name: whether the finding holds, and the figures.
Outcome = tuple[Holds | Mapping[str, Holds], str]
Test = Callable[[pd.DataFrame], Outcome]


def with_database(tables: Tables, table: str, database: str | None = "PanglaoDB") -> pd.DataFrame:
    """A table's rows on the study's first marker set from a database; None is from either."""
    if table not in tables:
        raise NotRunError("The study has no experiment on markers")
    sets = tables["maca_runs"].dropna(subset="database").drop_duplicates("database")
    if database:
        sets = sets[sets["database"] == database]
    return tables[table][tables[table]["markers"].isin(sets["markers"])]


def of_method(
    tables: Tables, table: str, name: str = "MACA", database: str | None = "PanglaoDB"
) -> pd.DataFrame:
    """The rows of one of the paper's methods: the package if it ran, and otherwise its port."""
    rows = with_database(tables, table, database)
    if "status" in rows:
        rows = rows[rows["status"] == "ok"]
    methods = published.RIVALS.get(name, [published.MACA])
    for method in methods:
        if (rows["method"] == method).any():
            return rows[rows["method"] == method]
    source = f"the paper's release of {database or 'a marker database'}"
    raise NotRunError(f"It needs a run of {' or '.join(methods)} with {source}")


def facts(tables: Tables) -> pd.DataFrame:
    return tables["maca_datasets"].set_index("dataset")


def papers_own(tables: Tables, datasets: pd.Index) -> pd.Index:
    """Those that are a dataset of Table 1 in full, each taken once."""
    known = facts(tables).loc[datasets]
    own = known[(known["data"] == "paper") & known["paper_dataset"].isin(published.DATASETS)]
    return own.drop_duplicates("paper_dataset").index


def is_stand_in(tables: Tables, datasets: pd.Index) -> bool:
    return bool((facts(tables).loc[datasets, "data"] != "paper").any())


def basis(tables: Tables, datasets: pd.Index, *methods: str) -> str:
    known = facts(tables).loc[datasets.unique()]
    least, most = (f"{size:,.0f}" for size in known["cells"].agg(["min", "max"]))
    sizes = least if least == most else f"{least} to {most}"
    data = "the paper's data" if (known["data"] == "paper").all() else "not the paper's full data"
    kinds = tables["maca_runs"].groupby("method")["implementation"].first()
    ran = "".join(f"; {method} ({kinds[method]})" for method in dict.fromkeys(methods))
    return f"{some(known.index, 10)} ({sizes} cells, {data}){ran}"


def over_datasets(
    tables: Tables, rows: pd.DataFrame, test: Test, *methods: str, least: int = LEAST_DATASETS
) -> Result:
    """Decided on the paper's six, or on enough large datasets; otherwise only measured."""
    if rows.empty:
        raise NotRunError("No dataset has all the runs that it needs")
    known = facts(tables).loc[rows.index]
    chosen = papers_own(tables, rows.index)
    if len(chosen) < LEAST_DATASETS:
        large = known[(known["cells"] >= LEAST_CELLS) & (known["genes"] >= LEAST_GENES)]
        chosen = large.drop_duplicates("same_cells").index
    if len(chosen) >= least:
        holds, measured = test(rows.loc[chosen])
        rests_on, noise = basis(tables, chosen, *methods), "a gap wider than the datasets' spread"
        return Result(holds, measured, rests_on, noise, is_stand_in(tables, chosen))
    lack = (
        f"{counted(least, 'dataset')} of {LEAST_CELLS:,} cells and {LEAST_GENES:,} genes; "
        f"there are {len(chosen)}"
    )
    return Result(None, test(rows)[1], basis(tables, rows.index, *methods), lack)


def of_entry(tables: Tables, rows: pd.DataFrame, entry: str) -> tuple[pd.DataFrame, bool]:
    """The rows of the dataset that is a catalogue entry in full (True), or else of a stand-in."""
    known = facts(tables)
    known = known[(known["paper_dataset"] == entry) & known.index.isin(rows["dataset"])]
    if known.empty:
        raise NotRunError(f"It needs the catalogue's {entry}")
    name = (known["data"] == "paper").idxmax()
    return rows[rows["dataset"] == name], known.loc[name, "data"] == "paper"


def on_how_many(holds: pd.Series) -> str:
    return f"on {holds.sum()} of {counted(len(holds), 'dataset')}"
