"""Tables about a task's data, for the figures that show data and not scores."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.inputs import Inputs
from annobench.methods.ports.cp_signature import signature
from annobench.methods.steps.expression import log_normalised
from annobench.methods.steps.pca import singular_vectors
from annobench.methods.steps.variable_genes import variable_genes

MOST_CELLS_SHOWN = 2000
LOG_TOTAL_BINS = np.arange(0, 8.01, 0.25)


def embedding(inputs: Inputs, design: ExperimentSpec) -> pd.DataFrame:
    """Two principal components of the query's scaled variable genes."""
    shown = slice(MOST_CELLS_SHOWN)  # the query is shuffled, so this is a random sample
    values = log_normalised(inputs.query, variable_genes(inputs.query), shown).astype(np.float32)
    values -= values.mean(axis=0)
    values /= np.maximum(values.std(axis=0), np.finfo(np.float32).tiny)
    first, second = (values @ singular_vectors(values, 2)[1]).round(3).T
    return pd.DataFrame({"type": inputs.answers["truth"][shown], "pc1": first, "pc2": second})


def gene_totals(inputs: Inputs, design: ExperimentSpec) -> pd.DataFrame:
    """How many of the query's genes have each total count, in bins of log10(1 + total)."""
    totals = inputs.query.X.sum(axis=0, dtype=float).A1
    genes, edges = np.histogram(np.log10(1 + totals[totals > 0]), LOG_TOTAL_BINS)
    return pd.DataFrame({"log10_total": (edges[:-1] + edges[1:]) / 2, "genes": genes})


def condition_numbers(inputs: Inputs, design: ExperimentSpec) -> pd.DataFrame:
    """Of the signature matrix of CP and RPC, at each swept number of variable genes."""
    if inputs.reference is None:
        return pd.DataFrame()
    sizes = design.sweep.get("n_genes", [2000])
    matrices = (signature(inputs.reference, inputs.query, size)[0] for size in sizes)
    numbers = [np.linalg.cond(matrix) if len(matrix) else np.nan for matrix in matrices]
    return pd.DataFrame({"n_genes": sizes, "condition_number": numbers})


def markers_expressed(inputs: Inputs, design: ExperimentSpec) -> pd.DataFrame:
    """How many of each type's markers are detected in any query cell."""
    detected = set(inputs.query.var_names[inputs.query.X.getnnz(axis=0) > 0])
    rows = [
        (name, len(genes), len(detected.intersection(genes)))
        for name, genes in (inputs.markers or {}).items()
    ]
    return pd.DataFrame(rows, columns=["type", "listed", "expressed"])


DESCRIPTIONS: dict[str, Callable[[Inputs, ExperimentSpec], pd.DataFrame]] = {
    describe.__name__: describe
    for describe in (embedding, gene_totals, condition_numbers, markers_expressed)
}
