"""The runs behind a numbered figure, and how far they fall short of the paper's."""

from typing import NamedTuple

import pandas as pd

from annobench.bench.papers.huang2021.panels import paper_methods
from annobench.bench.report.results import Results
from annobench.bench.report.shown_runs import cell_counts, gene_counts, repeats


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
    "scaling_packages": PaperSize(50000, 20000, 5),
}


def paper_runs(results: Results, experiment: str) -> pd.DataFrame:
    """Of the paper's ten methods and the user's own; without any of the ten, all that ran."""
    runs = results.runs(experiment)
    chosen = runs["method"].isin(paper_methods(results.scores))
    return runs[chosen | runs["method"].isin(results.own_methods)] if chosen.any() else runs


def shortfalls(runs: pd.DataFrame) -> list[str]:
    """The paper's sizes that these runs of one experiment stay below."""
    experiment = runs["experiment"].iloc[0]
    measured = PaperSize(
        cell_counts(runs).max(), gene_counts(runs).max(), repeats(runs), runs["dataset"].nunique()
    )
    original = "unknown" if experiment == "inter_apart" else experiment  # both use Simulation 1
    paper = PAPER_SIZES.get(original.removesuffix("_apart"), PaperSize())
    sizes = zip(PaperSize._fields, measured, paper, strict=True)
    return [f"{published:,} {what}" for what, ours, published in sizes if ours < published]


def reduction(runs: pd.DataFrame) -> str:
    published = ", ".join(shortfalls(runs))
    return f"; reduced (paper: {published})" if published else ""
