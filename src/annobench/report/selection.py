"""Which runs a figure shows, and the words that say so."""

from typing import NamedTuple

import pandas as pd

from annobench.papers.huang2021.panels import paper_methods
from annobench.report.figure import Results
from annobench.report.style import short
from annobench.statistics.runs import RUN, attempted


class PaperSize(NamedTuple):
    cells: int = 0
    genes: int = 0
    repeats: int = 0
    datasets: int = 0


PAPER_SIZES = {
    "intra": PaperSize(datasets=8),
    "inter": PaperSize(datasets=5),
    "aligned": PaperSize(datasets=4),
    "variable_genes": PaperSize(datasets=5),
    "genes": PaperSize(repeats=5),
    "reads": PaperSize(repeats=2),
    "de_scale": PaperSize(2000, 10000, 5),
    "class_number": PaperSize(10000, 20000),
    "rare_types": PaperSize(2000, 10000, 10),
    "unknown": PaperSize(2000, 4000),
    "scaling": PaperSize(50000, 20000, 5),
}
_IMPLEMENTATIONS = {
    "port": "Python ports (not the original packages)",
    "package": "original packages",
    "native": "methods run directly",
    "control": "controls",
}
_SIMULATORS = {"python": "Python Splat", "splatter": "Splatter"}
_MOST_NAMED = 4


def all_runs(results: Results, experiment: str) -> pd.DataFrame:
    return attempted(results.rows("scores", experiment))


def paper_runs(results: Results, experiment: str) -> pd.DataFrame:
    """The runs of the paper's ten methods; if the experiment has none, those that it has."""
    runs = all_runs(results, experiment)
    chosen = runs["method"].isin(paper_methods(results.scores))
    return runs[chosen] if chosen.any() else runs


def of_runs(table: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """The rows of `types` or `confusion` that belong to these runs."""
    return table.merge(runs[RUN], on=RUN)


def best_first(runs: pd.DataFrame, *metrics: str) -> list[str]:
    """By the mean over datasets, in which a failed run counts as zero."""
    scores = runs[list(metrics)].fillna(0).mean(axis="columns")
    means = scores.groupby([runs["method"], runs["dataset"]], sort=False).mean()
    overall = means.groupby("method", sort=False).mean()
    return list(overall.sort_values(ascending=False, kind="stable").index)


def basis(*parts: pd.DataFrame) -> str:
    """Ports or packages, then the size of each experiment among these runs."""
    runs = pd.concat([part for part in parts if len(part)])
    sizes = (_size(str(name), rows) for name, rows in runs.groupby("experiment", sort=False))
    return " ".join([implementations(runs), *sizes])


def implementations(runs: pd.DataFrame) -> str:
    members = runs.groupby("implementation")["method"].unique()
    kinds = sorted(members.index, key=lambda kind: -len(members[kind]))
    shown = []
    for kind in kinds:
        names = ", ".join(map(short, members[kind]))
        is_listed = len(kinds) > 1 and len(members[kind]) <= _MOST_NAMED
        shown.append(_IMPLEMENTATIONS[kind] + (f": {names}" if is_listed else ""))
    return f"Shows {'; '.join(shown)}."


def shortfalls(experiment: str, runs: pd.DataFrame) -> list[str]:
    """The paper's sizes that these runs stay below."""
    measured = PaperSize(
        runs["simulated_cells"].fillna(runs["query_cells"]).max(),
        runs["simulated_genes"].fillna(runs["query_genes"]).max(),
        _repeats(runs),
        runs["dataset"].nunique(),
    )
    original = "unknown" if experiment == "inter_apart" else experiment  # both use Simulation 1
    paper = PAPER_SIZES.get(original.removesuffix("_apart"), PaperSize())
    sizes = zip(PaperSize._fields, measured, paper, strict=True)
    return [f"{published:,} {what}" for what, ours, published in sizes if ours < published]


def _repeats(runs: pd.DataFrame) -> int:
    if runs["kind"].iloc[0] in ("folds", "unknown", "rare", "markers"):
        return max(runs["repeat"].nunique(), 1)
    return runs.groupby(["dataset", "method", "level", "variant"], dropna=False).size().max()


def _size(experiment: str, runs: pd.DataFrame) -> str:
    datasets, simulators = runs["dataset"].unique(), runs["simulator"].dropna().unique()
    facts = [
        short(datasets[0]) if len(datasets) == 1 else counted(len(datasets), "dataset"),
        f"{span(runs['simulated_cells'].fillna(runs['query_cells']))} query cells",
        f"{span(runs['simulated_genes'].fillna(runs['query_genes']))} genes",
        counted(_repeats(runs), "repeat"),
        *(_SIMULATORS[name] for name in simulators),
    ]
    if runs["kind"].iloc[0] == "folds":
        facts[1] += " a fold"
    published = ", ".join(shortfalls(experiment, runs))
    reduced = f"; reduced (paper: {published})" if published else ""
    return f"{short(experiment)}: {', '.join(facts)}{reduced}."


def span(values: pd.Series) -> str:
    return "–".join(dict.fromkeys(f"{value:,.0f}" for value in (values.min(), values.max())))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
