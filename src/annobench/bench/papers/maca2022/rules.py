"""The rules of findings.yaml about Table 1 and MACA's thresholds."""

import pandas as pd

from annobench.bench.evaluate.findings import Holds, NotRunError, Result, Rules, Tables
from annobench.bench.evaluate.noise import all_of, exceeds
from annobench.bench.papers.maca2022 import case_rules, published
from annobench.bench.papers.maca2022.evidence import (
    LEAST_DATASETS,
    Outcome,
    basis,
    is_stand_in,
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


def _on_each(holds: pd.Series, words: str) -> dict[str, Holds]:
    return {f"{words} on {dataset}": bool(answer) for dataset, answer in holds.items()}


def _are_positive(tables: Tables, gaps: pd.DataFrame) -> Holds:
    """The paper claims the means of its own datasets. Others are a sample, and have noise."""
    if is_stand_in(tables, gaps.index):
        return all_of(exceeds(gaps))
    return bool((gaps.mean() > 0).all())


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

    def test(leads: pd.DataFrame) -> Outcome:
        is_best = leads.all(axis=1)
        return _on_each(is_best, "Best or tied"), f"Best or tied in both {on_how_many(is_best)}"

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
    hits = []
    for measure in published.TABLE_1:
        theirs = rows[f"published_{measure}"]
        allowed = types_margin * theirs if measure == "types" else margin
        is_met = (rows[measure] - theirs).abs().round(6) <= allowed
        hits.append(is_met[theirs.notna()])
    is_met = pd.concat(hits)
    met, compared = is_met.sum(), len(is_met)
    total = sum(map(len, published.TABLE_1.values()))
    measured = f"{met} of the {compared} values compared are met; the table has {total}"
    by_method = is_met.groupby(rows.loc[is_met.index, "name"].to_numpy()).all()
    holds: dict[str, Holds] = {
        f"The values of {name}": bool(agrees) if len(own) else None
        for name, agrees in by_method.items()
    }
    if compared < total:
        holds["The values that were not run"] = None
    rests_on = basis(tables, pd.Index(rows["dataset"]), *rows["method"])
    return Result(holds, measured, rests_on, IN_FULL)


def _higher_means(
    tables: Tables,
    ours: pd.DataFrame,
    theirs: pd.DataFrame,
    rival: str,
    names: dict[str, str],
    least: int,
) -> Result:
    both = ours[[*names]].join(theirs[[*names]], how="inner", rsuffix="_rival").dropna()

    def test(both: pd.DataFrame) -> Outcome:
        means = both.mean()
        pairs = {name: (means[column], means[f"{column}_rival"]) for column, name in names.items()}
        shown = ", ".join(
            f"{name} {one:.3f} to {other:.3f}" for name, (one, other) in pairs.items()
        )
        gaps = pd.DataFrame({column: both[column] - both[f"{column}_rival"] for column in names})
        return _are_positive(tables, gaps), f"Against {rival}: mean {shown}"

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
    def test(rows: pd.DataFrame) -> Outcome:
        alike = (rows["types"] / rows["authors_types"]).between(1 / factor, factor)
        return alike.mean() > 0.5, f"{name} is near the authors {on_how_many(alike)}"

    rows = _headline(tables, name)
    return over_datasets(tables, rows, test, rows["method"].iloc[0])


def most_types(tables: Tables, name: str, without: list[str]) -> Result:
    rows = _headline(tables, name)
    others = with_database(tables, "maca_table_1")
    names = others["method"].map(published.NAMES)
    is_headline = others["setting"].isin(["pliner", "best", "default"])
    is_rival = names.notna() & ~names.isin([name, *without])
    most = others[is_rival & is_headline].groupby("dataset")["types"].max()

    def test(rows: pd.DataFrame) -> Outcome:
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

    def test(spans: pd.DataFrame) -> Outcome:
        steady, widest = (spans <= margin).all(axis=1), spans.max()
        figures = f"widest span {widest['ari']:.3f} in ARI and {widest['nmi']:.3f} in NMI"
        return _on_each(steady, "Steady"), f"Steady {on_how_many(steady)}; {figures}"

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

    def test(rows: pd.DataFrame) -> Outcome:
        gains, least = rows[SCORES].mean(), rows["kept"].min()
        figures = f"Mean ARI {gains['ari']:+.3f} and NMI {gains['nmi']:+.3f}"
        holds = {
            "The scores rise": _are_positive(tables, rows[SCORES]),
            "Most cells are kept": bool(least > 0.5),
        }
        return holds, f"{figures}; at least {least:.0%} of cells kept"

    rows = (kept[SCORES] - every[SCORES]).assign(kept=kept["kept"])
    return over_datasets(tables, rows, test, MACA)


def few_markers(
    tables: Tables, database: str, most: int, listed: list[int] | None = None
) -> Result:
    rows = with_database(tables, "maca_markers_expressed", database)
    if listed:
        rows = rows[rows["listed"].between(*listed)]
    if rows.empty:
        raise NotRunError(f"It needs `describe: [markers_expressed]` with {database}")
    shares = (rows["expressed"] <= most).groupby(rows["dataset"]).mean().to_frame("share")
    types = counted(rows["type"].nunique(), "type")

    def test(shares: pd.DataFrame) -> Outcome:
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
