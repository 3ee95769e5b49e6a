"""The rules of findings.yaml about single datasets, and about time and memory."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from annobench.bench.evaluate.findings import Holds, NotRunError, Result, Tables
from annobench.bench.papers.maca2022.evidence import (
    basis,
    facts,
    is_stand_in,
    of_entry,
    of_method,
    with_database,
)
from annobench.support.notes import counted, some

TOOLS = ["maca", "scina", "cellassign", "cellid", "sccatch"]
IN_FULL = "the paper's dataset in full"


def _result(
    tables: Tables,
    rows: pd.DataFrame,
    holds: Holds | Mapping[str, Holds],
    measured: str,
    lack: str | None,
) -> Result:
    rests_on = basis(tables, pd.Index(rows["dataset"]), *rows["method"])
    if lack:
        return Result(None, measured, rests_on, lack)
    return Result(holds, measured, rests_on, "", is_stand_in(tables, pd.Index(rows["dataset"])))


def _near(rows: pd.DataFrame, ari: float, nmi: float, margin: float) -> tuple[bool, str]:
    ours = rows[["ari", "nmi"]].mean()
    holds = ((ours - [ari, nmi]).abs() <= margin).all()
    return holds, f"ARI {ours['ari']:.3f}, NMI {ours['nmi']:.3f}"


def nmi_moves_less(tables: Tables, least_levels: int, margin: float) -> Result:
    rows = of_method(tables, "maca_resolution")
    is_enough = rows.groupby("dataset")["authors_types"].transform("nunique") >= least_levels
    lack = None if is_enough.any() else f"labels at {least_levels} resolutions"
    rows = rows if lack else rows[is_enough]
    scores = rows.groupby("dataset")[["ari", "nmi"]]
    spans = scores.max() - scores.min()
    measured = "; ".join(
        f"on {name}, ARI spans {ari:.3f} and NMI {nmi:.3f}" for name, ari, nmi in spans.itertuples()
    )
    gaps = spans["ari"] - spans["nmi"]
    if not lack and gaps.min() >= -margin and not (gaps > margin).all():
        lack = f"spans that differ by more than {margin}"
    return _result(tables, rows, (gaps > 0).all(), f"O{measured[1:]}", lack)


def scores_agree(tables: Tables, entry: str, ari: float, nmi: float, margin: float) -> Result:
    rows, is_whole = of_entry(tables, of_method(tables, "maca_runs").query("varied == ''"), entry)
    return _result(tables, rows, *_near(rows, ari, nmi, margin), None if is_whole else IN_FULL)


def parts_agree(
    tables: Tables, entry: str, parts: int, seconds: float, ari: float, nmi: float, margin: float
) -> Result:
    rows = of_method(tables, "maca_parts")
    rows = rows[rows["dataset"].map(facts(tables)["catalogue"]) == entry]
    if rows.empty:
        raise NotRunError(f"It needs parts of the catalogue's {entry}")
    is_near, scores = _near(rows, ari, nmi, margin)
    longest = rows["method_s"].max()
    measured = f"Mean {scores} over {counted(len(rows), 'part')}; the longest took {longest:.0f} s"
    lack = None if len(rows) == parts else f"{parts} parts"
    holds = {"The scores agree": is_near, f"Each takes under {seconds} s": longest < seconds}
    # The chambers are subsets of the entry, and together the paper's data.
    return replace(_result(tables, rows, holds, measured, lack), is_stand_in=False)


def one_group_differs(tables: Tables, entry: str, group: str, distance: float) -> Result:
    rows, is_whole = of_entry(tables, of_method(tables, "maca_composition"), entry)
    shares = rows.fillna({"label": ""}).pivot(index="group", columns="label", values="share")
    distances = (shares.fillna(0) - shares.fillna(0).mean()).abs().sum(axis=1) / 2
    apart = list(distances.index[distances > distance])
    measured = (
        f"Of {len(distances)} groups, {some(apart, 10) if apart else 'none'} apart; "
        f"the greatest distance is {distances.max():.2f}"
    )
    lack = None if is_whole and group in distances else f"{IN_FULL}, grouped by platform"
    return _result(tables, rows, apart == [group], measured, lack)


def _packages(tables: Tables) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The timed runs of the five packages, and their seconds; one that hit a limit is endless."""
    rows = with_database(tables, "maca_time_memory")
    ended = rows["status"].isin(["ok", "timeout", "out_of_memory"])
    rows = rows[ended & (rows["implementation"] == "package") & rows["tool"].isin(TOOLS)]
    rows = rows[rows.groupby("dataset")["tool"].transform("nunique") == len(TOOLS)]
    if rows.empty:
        raise NotRunError("It needs the original packages of all five methods, launched fresh")
    rows = rows.assign(cells=rows["dataset"].map(facts(tables)["cells"]))
    seconds = rows["wall_s"].where(rows["status"] == "ok", float("inf"))
    return rows, seconds.groupby([rows["dataset"], rows["tool"]]).min().unstack()


def maca_is_fastest(tables: Tables, cells: int, seconds: float) -> Result:
    rows, times = _packages(tables)
    leads = times["maca"] < times.drop(columns="maca").min(axis=1)
    sizes = facts(tables).loc[times.index, "cells"]
    chosen = sizes.idxmax() if sizes.max() < cells else sizes[sizes >= cells].idxmin()
    taken = times.loc[chosen, "maca"]
    measured = f"Fastest on {leads.sum()} of {len(leads)}; {taken:.0f} s on {chosen}"
    lack = f"{cells:,} cells" if sizes.max() < cells and leads.all() else None
    holds = {"MACA is the fastest": leads.all(), f"It takes under {seconds} s": taken < seconds}
    return _result(tables, rows, holds, measured, lack)


def cellassign_is_slowest(tables: Tables, cells: int, memory_mb: float) -> Result:
    rows, times = _packages(tables)
    trails = times["cellassign"] >= times.max(axis=1)
    large = rows[(rows["tool"] == "cellassign") & (rows["cells"] >= cells)]
    ran_out = ((large["status"] == "out_of_memory") & (large["peak_mb"] >= memory_mb)).any()
    is_decided = ran_out or (large["status"] == "ok").any() or not trails.all()
    memory = "ran out of memory" if ran_out else "did not use up 64 GB"
    measured = f"Slowest on {trails.sum()} of {len(trails)}; {memory}"
    holds = {
        "CellAssign is the slowest": trails.all(),
        "It runs out of 64 GB": ran_out if ran_out or (large["status"] == "ok").any() else None,
    }
    lack = None if is_decided else f"{cells:,} cells and a limit of 64 GB"
    return _result(tables, rows, holds, measured, lack)


RULES = (
    *(nmi_moves_less, scores_agree, parts_agree, one_group_differs),
    *(maca_is_fastest, cellassign_is_slowest),
)
