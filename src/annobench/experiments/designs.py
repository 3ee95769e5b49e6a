"""The kinds of experiment. Each turns one case into tasks; to add a kind, add a function here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annobench.config.experiments import ExperimentSpec
from annobench.data.genes import match_genes
from annobench.data.labels import match_labels
from annobench.data.store import read_cells, read_frames, write_cells
from annobench.errors import InputError, NotApplicableError
from annobench.experiments import sampling
from annobench.experiments.task import Side, Task
from annobench.naming import seed_from
from annobench.rbridge.packages import r_versions

MAX_LEFT_OUT_SETS = 50


@dataclass
class Case:
    """A reference and a query, or a single dataset as `query`, and what a design needs beside."""

    design: ExperimentSpec
    outdir: Path
    folder: Path  # for any files that the design makes, relative to `outdir`
    seed: int
    query: Side
    reference: Side | None
    markers: dict[str, str]
    notes: list[str] = field(default_factory=list)

    def rng(self, *purpose: Any) -> np.random.Generator:
        return np.random.default_rng(seed_from(self.seed, *purpose))

    def obs(self, side: Side) -> pd.DataFrame:
        """The side's cells, indexed by their position in the file."""
        obs = read_frames(self.outdir / side.file)[0].reset_index(drop=True)
        return obs if side.cells is None else obs.iloc[side.cells]

    def split(self, held_out: np.ndarray) -> tuple[Side, Side]:
        return (
            replace(self.query, cells=np.flatnonzero(~held_out).tolist()),
            replace(self.query, cells=np.flatnonzero(held_out).tolist()),
        )

    def sides(self, repeat: int) -> tuple[Side, Side]:
        """The pair; or, of a single dataset, a held-out group or else a held-out fold."""
        if self.reference:
            return self.reference, self.query
        obs = self.obs(self.query)
        if "group" in obs and obs["group"].nunique() > 1:
            parts = pd.factorize(obs["group"], sort=True)[0]
        else:
            parts = sampling.stratified_folds(obs["cell_type"], self.design.folds, self.rng())
        return self.split(parts == (repeat - 1) % (parts.max() + 1))

    @property
    def repeats(self) -> range:
        return range(1, self.design.repeats + 1)

    def series(self) -> Iterator[tuple[float, int, Side, Side]]:
        for level, repeat in product(dict.fromkeys(self.design.levels), self.repeats):
            yield level, repeat, *self.sides(repeat)


def _step(what: str, level: float, repeat: int, reference: Side, query: Side) -> Task:
    tags = {"level": f"{level:g}", "repeat": repeat}
    return Task(f"{what} {level:g}, repeat {repeat}", query, reference, tags=tags)


def folds(case: Case) -> Iterator[Task]:
    obs, count = case.obs(case.query), case.design.folds
    if case.design.by == "group":
        if "group" not in obs or obs["group"].nunique() < 2:
            raise NotApplicableError("holding out a group needs a `group` column with two values")
        for group in sorted(obs["group"].dropna().unique()):
            reference, query = case.split((obs["group"] == group).to_numpy())
            yield Task(f"without {group}", query, reference, tags={"level": group})
        return
    if len(obs) < count:
        raise NotApplicableError(f"{count} folds need as many cells, and there are {len(obs)}")
    sizes = obs["cell_type"].value_counts()
    if len(small := sizes[sizes < count]):
        listed = ", ".join(f"{name} ({size})" for name, size in small.items())
        case.notes.append(
            f"{len(small)} types ({small.sum()} cells) have fewer cells than the {count} folds, "
            f"so some folds don't test them: {listed}."
        )
    for repeat in case.repeats:
        fold = sampling.stratified_folds(obs["cell_type"], count, case.rng(repeat))
        for number in range(count):
            reference, query = case.split(fold == number)
            name = f"fold {number + 1}" + (f", repeat {repeat}" if repeat > 1 else "")
            yield Task(name, query, reference, tags={"repeat": repeat})


def transfer(case: Case) -> Iterator[Task]:
    for repeat in case.repeats:
        name, tags = (f"repeat {repeat}", {"repeat": repeat}) if repeat > 1 else ("", {})
        yield Task(name, case.query, case.reference, tags=tags)


def aligned(case: Case) -> Iterator[Task]:

    if not r_versions(["Seurat"])["Seurat"]:
        reason = "alignment needs R and Seurat: `make setup` installs them"
        yield Task("", case.query, case.reference, skip=("not_installed", reason))
        return
    from annobench.experiments.alignment import align

    reference, query = (read_cells(case.outdir / side.file) for side in case.sides(1))
    genes = match_genes(reference.var, query.var)
    reference.var_names, query.var_names = list(genes.reference), list(genes.query)
    files = [case.folder / f"{side}-{case.seed}.h5ad" for side in ("query", "reference")]
    for cells, file in zip(align(reference, query, case.seed)[::-1], files, strict=True):
        write_cells(cells, case.outdir / file)
    yield Task("", Side(str(files[0])), Side(str(files[1])))


def genes(case: Case) -> Iterator[Task]:
    counts = read_cells(case.outdir / case.query.file).X
    for level, repeat, reference, query in case.series():
        totals = (counts if query.cells is None else counts[query.cells]).sum(0, dtype=float).A1
        kept = sampling.sample_genes(totals, int(level), case.rng(level, repeat))
        if len(kept) < level:
            case.notes.append(f"The query has {len(kept):,} genes, so level {level:g} keeps all.")
        yield _step("genes", level, repeat, reference, replace(query, genes=kept.tolist()))


def reads(case: Case) -> Iterator[Task]:
    for level, repeat, reference, query in case.series():
        yield _step("reads", level, repeat, reference, replace(query, reads=level))


def reference_size(case: Case) -> Iterator[Task]:
    for level, repeat, reference, query in case.series():
        labels = case.obs(reference)["cell_type"]
        kept = labels.index[sampling.stratified_sample(labels, level, case.rng(level, repeat))]
        yield _step("reference", level, repeat, replace(reference, cells=kept.tolist()), query)


def label_noise(case: Case) -> Iterator[Task]:
    for level, repeat, reference, query in case.series():
        yield _step("wrong labels", level, repeat, replace(reference, wrong_labels=level), query)


def _shared_types(case: Case, labels: pd.Series, query: Side) -> list[str]:
    truth = case.obs(query)["cell_type"]
    renames = match_labels(labels, truth).renames
    return sorted(set(labels) & {renames.get(name, name) for name in truth})


def unknown(case: Case) -> Iterator[Task]:
    """Leaves each set of `level` types out of the reference in turn."""
    for level, repeat, reference, query in case.series():
        labels, size = case.obs(reference)["cell_type"], int(level)
        types = _shared_types(case, labels, query)
        if len(types) <= size:
            raise NotApplicableError(f"leaving out {size} of {len(types)} shared types leaves none")
        for left_out in _some_sets(case, types, size):
            kept = replace(reference, cells=labels.index[~labels.isin(left_out)].tolist())
            step = _step(f"without {' and '.join(left_out)}, types", size, repeat, kept, query)
            yield replace(step, reject=True, tags=step.tags | {"left_out": "; ".join(left_out)})


def _some_sets(case: Case, types: list[str], size: int) -> list[tuple[str, ...]]:
    if size == 1 or comb(len(types), size) <= MAX_LEFT_OUT_SETS:
        return list(combinations(types, size))
    case.notes.append(f"{MAX_LEFT_OUT_SETS} of the sets of {size} types were drawn at random.")
    rng, drawn = case.rng(size), set[tuple[str, ...]]()
    while len(drawn) < MAX_LEFT_OUT_SETS:
        drawn.add(tuple(sorted(rng.choice(types, size, replace=False).tolist())))
    return sorted(drawn)


def rare(case: Case) -> Iterator[Task]:
    """Cuts each type in turn to `level` reference cells."""
    for level, repeat, reference, query in case.series():
        labels = case.obs(reference)["cell_type"]
        for name in _shared_types(case, labels, query):
            members = case.rng(name, repeat).permutation(labels.index[labels == name])
            if len(members) > level:
                kept = replace(reference, cells=labels.index.drop(members[int(level) :]).tolist())
                step = _step(f"{name} cut to", level, repeat, kept, query)
                yield replace(step, tags=step.tags | {"rare_type": name})


def markers(case: Case) -> Iterator[Task]:
    if not case.markers:
        raise InputError("an experiment of kind 'markers' needs a marker set in `markers`")
    for (name, folder), repeat in product(case.markers.items(), case.repeats):
        tags = {"markers": name, "repeat": repeat}
        yield Task(f"{name}, repeat {repeat}", case.query, markers=folder, tags=tags)


DESIGNS: dict[str, Callable[[Case], Iterator[Task]]] = {
    design.__name__: design
    for design in (
        *(folds, transfer, aligned, genes, reads),
        *(reference_size, label_noise, unknown, rare, markers),
    )
}
