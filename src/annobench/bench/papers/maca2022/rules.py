"""The rules of findings.yaml about Table 1 and MACA's thresholds."""

import pandas as pd

from annobench.bench.evaluate.findings import NotRunError, Result, Rules, Tables
from annobench.bench.papers.maca2022 import case_rules, published
from annobench.bench.papers.maca2022.evidence import (
    LEAST_DATASETS,
    basis,
    of_method,
    on_how_many,
    over_datasets,
    papers_own,
    with_database,
)
from annobench.bench.papers.maca2022.published import MACA
from annobench.support.notes import counted

IN_FULL = "the paper's six datasets in full"
SCORES = ["ari", "nmi"]
MACA_SCORES = ["pliner", "aucell", "cim", "ding"]


def _headline(tables: Tables, name: str) -> pd.DataFrame:
    """A method's row of Table 1 on each dataset."""
    rows = of_method(tables, "maca_table_1", name)
    setting = {"MACA": "pliner", "scCATCH": "best"}.get(name, "default")
    if not (rows["setting"] == setting).any():
        raise NotRunError(f"Table 1 lacks {name} with the setting {setting!r}")
    return rows[rows["setting"] == setting].set_index("dataset")


def best_setting(tables: Tables) -> Result:
    rows = of_method(tables, "maca_table_1", database=None)
    rows = rows[rows["setting"].isin(MACA_SCORES)].round(dict.fromkeys(SCORES, 2))
    # A setting that was tried and gave nothing, as one did in the paper, is not the best.
    tried = with_database(tables, "maca_table_1", None).query("method == @MACA")
    counts = tried[tried["setting"].isin(MACA_SCORES)].groupby("dataset").size()
    complete = counts.index[counts == 2 * len(MACA_SCORES)]
    if complete.empty:
        raise NotRunError("It needs the four scores with both PanglaoDB and CellMarker")
    first = rows.query("database == 'PanglaoDB' and setting == 'pliner'").set_index("dataset")
    leads = first[SCORES].reindex(complete) >= rows.groupby("dataset")[SCORES].max().reindex(
        complete
    )

    def test(leads: pd.DataFrame) -> tuple[bool, str]:
        return leads.all(axis=None), f"Best or tied in both {on_how_many(leads.all(axis=1))}"

    return over_datasets(tables, leads, test, MACA)


def table_1_agrees(tables: Tables, margin: float, types_margin: float) -> Result:
    rows = with_database(tables, "maca_table_1", None)
    rows = rows[(rows["status"] == "ok") & rows["published_nmi"].notna()]
    if rows.empty:
        raise NotRunError("It needs a dataset of Table 1")
    own = papers_own(tables, pd.Index(rows["dataset"].unique()))
    if len(own):
        rows = rows[rows["dataset"].isin(own)]
    rows = rows.assign(name=rows["method"].map(published.NAMES)).sort_values("implementation")
    rows = rows.drop_duplicates(["dataset", "name", "database", "setting"])
    met = 0
    for measure in published.TABLE_1:
        theirs = rows[f"published_{measure}"]
        allowed = types_margin * theirs if measure == "types" else margin
        met += ((rows[measure] - theirs).abs().round(6) <= allowed).sum()
    compared = rows.filter(like="published_").count().sum()
    total = sum(map(len, published.TABLE_1.values()))
    measured = f"{met} of the {compared} values compared are met; the table has {total}"
    is_decided = len(own) > 0 and (met < compared or compared == total)
    rests_on = basis(tables, pd.Index(rows["dataset"]), *rows["method"])
    return Result(met == compared if is_decided else None, measured, rests_on, IN_FULL)


def _higher_means(
    tables: Tables,
    ours: pd.DataFrame,
    theirs: pd.DataFrame,
    rival: str,
    names: dict[str, str],
    least: int,
) -> Result:
    both = ours[[*names]].join(theirs[[*names]], how="inner", rsuffix="_rival").dropna()

    def test(both: pd.DataFrame) -> tuple[bool, str]:
        means = both.mean()
        pairs = {name: (means[column], means[f"{column}_rival"]) for column, name in names.items()}
        shown = ", ".join(
            f"{name} {one:.3f} to {other:.3f}" for name, (one, other) in pairs.items()
        )
        return all(one > other for one, other in pairs.values()), f"Against {rival}: mean {shown}"

    return over_datasets(tables, both, test, MACA, theirs["method"].iloc[0], least=least)


def beats(tables: Tables, rival: str, least: int = LEAST_DATASETS) -> Result:
    ours, theirs = _headline(tables, "MACA"), _headline(tables, rival)
    return _higher_means(tables, ours, theirs, rival, {"ari": "ARI", "nmi": "NMI"}, least)


def easier_to_learn(tables: Tables, rival: str, least: int = LEAST_DATASETS) -> Result:
    ours, theirs = (
        of_method(tables, "maca_svm", name).set_index("dataset") for name in ("MACA", rival)
    )
    return _higher_means(tables, ours, theirs, rival, {"accuracy": "accuracy"}, least)


def types_like_authors(tables: Tables, name: str, factor: float) -> Result:
    def test(rows: pd.DataFrame) -> tuple[bool, str]:
        alike = (rows["types"] / rows["authors_types"]).between(1 / factor, factor)
        return alike.mean() > 0.5, f"{name} is near the authors {on_how_many(alike)}"

    rows = _headline(tables, name)
    return over_datasets(tables, rows, test, rows["method"].iloc[0])


def most_types(tables: Tables, name: str) -> Result:
    rows = _headline(tables, name)
    others = with_database(tables, "maca_table_1")
    names = others["method"].map(published.NAMES)
    is_headline = others["setting"].isin(["pliner", "best", "default"])
    most = others[names.notna() & (names != name) & is_headline].groupby("dataset")["types"].max()

    def test(rows: pd.DataFrame) -> tuple[bool, str]:
        leads = rows["types"] > rows["others"]
        return leads.mean() > 0.5, f"{name} has the most types {on_how_many(leads)}"

    compared = rows.assign(others=most).dropna(subset="others")
    return over_datasets(tables, compared, test, rows["method"].iloc[0])


def _at(tables: Tables, table: str, column: str, *values: float) -> list[pd.DataFrame]:
    """MACA's rows at each of these values, on the datasets that have them all."""
    rows = of_method(tables, table)
    parts = [rows[rows[column] == value].set_index("dataset") for value in values]
    shared = pd.concat(parts, axis=1, join="inner").index
    if shared.empty:
        raise NotRunError(f"It needs runs at the {column} {' and '.join(map(str, values))}")
    return [part.loc[shared] for part in parts]


def threshold_matters_little(
    tables: Tables, lowest: float, highest: float, margin: float
) -> Result:
    datasets = _at(tables, "maca_consensus", "threshold", lowest, highest)[0].index
    rows = of_method(tables, "maca_consensus")
    scores = rows[rows["threshold"].between(lowest, highest)].groupby("dataset")[SCORES]

    def test(spans: pd.DataFrame) -> tuple[bool, str]:
        steady, widest = (spans <= margin).all(axis=1), spans.max()
        figures = f"widest span {widest['ari']:.3f} in ARI and {widest['nmi']:.3f} in NMI"
        return steady.all(), f"Steady {on_how_many(steady)}; {figures}"

    return over_datasets(tables, (scores.max() - scores.min()).loc[datasets], test, MACA)


def strict_threshold_hurts(
    tables: Tables, threshold: float, usual: float, datasets: int, margin: float
) -> Result:
    before, after = _at(tables, "maca_consensus", "threshold", usual, threshold)
    losses = before[SCORES] - after[SCORES]
    drops = (losses > 0).all(axis=1) & (losses > margin).any(axis=1)
    own = papers_own(tables, drops.index)
    if len(own) < LEAST_DATASETS:
        return Result(
            None, f"Lower {on_how_many(drops)}", basis(tables, drops.index, MACA), IN_FULL
        )
    measured = f"Lower {on_how_many(drops[own])}"
    return Result(drops[own].sum() == datasets, measured, basis(tables, own, MACA))


def votes_help(tables: Tables, min_votes: int) -> Result:
    every, kept = _at(tables, "maca_votes", "min_votes", 1, min_votes)

    def test(rows: pd.DataFrame) -> tuple[bool, str]:
        gains, least = rows[SCORES].mean(), rows["kept"].min()
        figures = f"Mean ARI {gains['ari']:+.3f} and NMI {gains['nmi']:+.3f}"
        return (gains > 0).all() and least > 0.5, f"{figures}; at least {least:.0%} of cells kept"

    rows = (kept[SCORES] - every[SCORES]).assign(kept=kept["kept"])
    return over_datasets(tables, rows, test, MACA)


def few_markers(tables: Tables, database: str, most: int) -> Result:
    rows = with_database(tables, "maca_markers_expressed", database)
    if rows.empty:
        raise NotRunError(f"It needs `describe: [markers_expressed]` with {database}")
    shares = (rows["expressed"] <= most).groupby(rows["dataset"]).mean().to_frame("share")
    types = counted(rows["type"].nunique(), "type")

    def test(shares: pd.DataFrame) -> tuple[bool, str]:
        least, highest = shares["share"].agg(["min", "max"])
        span = " to ".join(dict.fromkeys([f"{least:.0%}", f"{highest:.0%}"]))
        return least > 0.5, f"{database}: {span} of its {types} have at most {most} expressed"

    return over_datasets(tables, shares, test, least=1)


RULES: Rules = {
    rule.__name__: rule
    for rule in (
        *(best_setting, table_1_agrees, beats, easier_to_learn, types_like_authors, most_types),
        *(threshold_matters_little, strict_threshold_hurts, votes_help, few_markers),
        *case_rules.RULES,
    )
}
