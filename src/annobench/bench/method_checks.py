"""The method contract as named checks, on a small simulation whose types are easy to tell apart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.bench.simulate.splat import splat
from annobench.genes.names import described_genes
from annobench.methods.calling import call_method
from annobench.methods.contract import Markers
from annobench.methods.record import MethodSpec
from annobench.methods.steps.markers import top_markers

# In sorted order, so that renaming to them changes no tie.
AWKWARD_TYPES = ("Node1", "T (CD4+)", "unknown", "γδ T.1")
AWKWARD_GENES = ("A-B", "A_B", "low_C", "x|y z")
N_CELLS = 300


@dataclass(frozen=True)
class Trial:
    spec: MethodSpec
    function: Callable
    reference: AnnData
    markers: Markers
    query: AnnData
    truth: np.ndarray

    def labels(self, copy: bool = True, **params: Any) -> np.ndarray:
        reference, query = (
            cells.copy() if copy else cells for cells in (self.reference, self.query)
        )
        markers = {name: list(genes) for name, genes in self.markers.items()}
        return call_method(
            self.spec,
            self.function,
            reference=None if self.spec.needs == "markers" else reference,
            markers=markers if copy else self.markers,
            query=query,
            seed=1,
            params=params,
        )[0].labels

    def renamed(self, types: dict[str, str], genes: dict[str, str]) -> "Trial":
        reference, query = self.reference.copy(), self.query.copy()
        reference.obs["cell_type"] = pd.Categorical([types[n] for n in reference.obs["cell_type"]])
        for cells in (reference, query):
            cells.var_names = [genes.get(gene, gene) for gene in cells.var_names]
        markers = {
            types[name]: [genes.get(gene, gene) for gene in listed]
            for name, listed in self.markers.items()
        }
        return replace(self, reference=reference, markers=markers, query=query)


class CheckFailedError(Exception):
    """Says what a method did wrong."""


def _expect_same(labels: np.ndarray, expected: np.ndarray) -> None:
    if changed := int((labels != expected).sum()):
        raise CheckFailedError(f"{changed} of {len(labels)} labels changed")


def _expect_renamed(
    trial: Trial, first: np.ndarray, names: list[str], genes: dict[str, str]
) -> None:
    types = dict(zip(trial.markers, names, strict=True))
    expected = np.array([types.get(label, label) for label in first], dtype=object)
    _expect_same(trial.renamed(types, genes).labels(), expected)


def same_seed(trial: Trial, first: np.ndarray) -> None:
    """The same seed gives the same labels."""
    _expect_same(trial.labels(), first)


def gene_order(trial: Trial, first: np.ndarray) -> None:
    """The order of the query's genes does not matter."""
    query = trial.query[:, np.random.default_rng(0).permutation(trial.query.n_vars)].copy()
    query.X.sort_indices()
    _expect_same(replace(trial, query=query).labels(), first)


def renamed_types(trial: Trial, first: np.ndarray) -> None:
    """Types may have any names, numbers in another order among them."""
    _expect_renamed(trial, first, ["3", "10", "2", "0"], {})


def awkward_names(trial: Trial, first: np.ndarray) -> None:
    """Names such as `T (CD4+)`, `unknown`, `A_B` and `A-B` work, and come back as typed."""
    some_markers = [genes[0] for genes in trial.markers.values()]
    genes = dict(zip(some_markers, AWKWARD_GENES, strict=True))
    _expect_renamed(trial, first, list(AWKWARD_TYPES), genes)


def input_unchanged(trial: Trial, first: np.ndarray) -> None:
    """The method leaves its input as it was."""
    used = trial.renamed({name: name for name in trial.markers}, {})
    used.labels(copy=False)
    for side in ("reference", "query"):
        before, after = getattr(trial, side), getattr(used, side)
        same = before.obs.equals(after.obs) and before.var.equals(after.var)
        if not same or not np.array_equal(before.to_df(), after.to_df()):
            raise CheckFailedError(f"the {side} was changed")
    if used.markers != trial.markers:
        raise CheckFailedError("the markers were changed")


def rejecting_mode(trial: Trial, first: np.ndarray) -> None:
    """With `reject`, no fewer cells have no type."""
    rejected, forced = (pd.isna(trial.labels(reject=mode)).sum() for mode in (True, False))
    if rejected < forced:
        raise CheckFailedError(f"{rejected} cells have no type with `reject`, and {forced} without")


def checks_for(spec: MethodSpec) -> list[Callable[[Trial, np.ndarray], None]]:
    optional = [rejecting_mode] if "reject" in spec.params else []
    return [same_seed, gene_order, renamed_types, awkward_names, input_unchanged, *optional]


def run_checks(spec: MethodSpec, function: Callable) -> Iterator[tuple[str, str, str]]:
    """Each check's name, its verdict (`passed`, `failed` or `exempt`), and a sentence."""
    trial = Trial(spec, function, *_example())
    if spec.features not in ("genes", "pca"):
        trial = replace(trial, reference=trial.reference.copy(), query=trial.query.copy())
        markers = [gene for genes in trial.markers.values() for gene in genes]
        for side in (trial.reference, trial.query):
            side.obsm[spec.features] = np.log1p(side[:, markers].X.toarray())
    try:
        first = trial.labels()
    except Exception as error:
        yield "answers", "failed", f"{type(error).__name__}: {error}"
        return
    accuracy = np.mean(first == trial.truth)
    yield "answers", "passed", f"It gives each cell an answer; {accuracy:.0%} are right."
    for check in checks_for(spec):
        if reason := spec.exempt.get(check.__name__):
            yield check.__name__, "exempt", reason
            continue
        try:
            check(trial, first)
        except Exception as error:
            cause = error if isinstance(error, CheckFailedError) else repr(error)
            yield check.__name__, "failed", f"{check.__doc__} But {cause}."
        else:
            yield check.__name__, "passed", str(check.__doc__)


@cache
def _example() -> tuple[AnnData, Markers, AnnData, np.ndarray]:
    cells = splat(
        n_cells=2 * N_CELLS, n_genes=1000, seed=1, group_prob=[1] * 4, de_prob=0.2,
        de_fac_loc=1.5, lib_loc=8.5, dropout_mid=None,
    )  # fmt: skip
    counts, genes = cells.X.astype(np.float32), cells.var[[]]
    reference = AnnData(counts[:N_CELLS], cells.obs[["cell_type"]][:N_CELLS], genes)
    query = AnnData(counts[N_CELLS:], cells.obs[[]][N_CELLS:], genes)
    for side in (reference, query):
        side.var = described_genes(side.var)
    return (
        reference,
        top_markers(reference),
        query,
        cells.obs["cell_type"][N_CELLS:].to_numpy(object),
    )
