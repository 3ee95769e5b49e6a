"""What a design makes its tasks from."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.bench.store import Store, write_cells
from annobench.bench.tasks.sampling import stratified_folds
from annobench.bench.tasks.task import Side
from annobench.errors import NotApplicableError
from annobench.labels.spelling import match_labels
from annobench.support.naming import seed_from


@dataclass
class Case:
    """A reference and a query, or a single dataset as `query`."""

    store: Store
    folder: Path  # for any files that the design makes, within the outdir
    seed: int
    query: Side
    reference: Side | None
    markers: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def rng(self, *purpose: Any) -> np.random.Generator:
        return np.random.default_rng(seed_from(self.seed, *purpose))

    def file(self, side: Side) -> AnnData:
        """All the cells of the side's file."""
        return self.store[side.file].read()

    def cells(self, side: Side) -> AnnData:
        """The side's own cells."""
        return self.store[side.file].read(None if side.cells is None else np.array(side.cells))

    def counts(self, side: Side) -> AnnData:
        """The side's own cells, for a design that draws from their counts."""
        cells = self.cells(side)
        if cells.uns.get("values") == "relative":
            raise NotApplicableError("this experiment needs true counts, and the query has none")
        return cells

    def save(self, cells: AnnData, *purpose: Any) -> Side:
        """Cells that a design has changed."""
        file = self.folder / f"changed-{seed_from(self.seed, *purpose)}.h5ad"
        write_cells(cells, self.store.outdir / file)
        return Side(str(file))

    def obs(self, side: Side) -> pd.DataFrame:
        """The side's cells, indexed by their position in the file."""
        obs = self.store[side.file].about.obs.reset_index(drop=True)
        return obs if side.cells is None else obs.iloc[side.cells]

    def shared_types(self, labels: pd.Series, query: Side) -> list[str]:
        """Those of the reference's `labels` that the query has too."""
        truth = self.obs(query)["cell_type"]
        renames = match_labels(labels, truth).renames
        return sorted(set(labels) & {renames.get(name, name) for name in truth})

    def split(self, held_out: np.ndarray) -> tuple[Side, Side]:
        """A single dataset as a reference and a query."""
        return (
            replace(self.query, cells=np.flatnonzero(~held_out).tolist()),
            replace(self.query, cells=np.flatnonzero(held_out).tolist()),
        )

    def sides(self, repeat: int, folds: int) -> tuple[Side, Side]:
        """The pair; or, of a single dataset, a held-out group or else a held-out fold."""
        if self.reference:
            return self.reference, self.query
        obs = self.obs(self.query)
        if "group" in obs and obs["group"].nunique() > 1:
            parts = pd.factorize(obs["group"], sort=True)[0]
        else:
            parts = stratified_folds(obs["cell_type"], folds, self.rng())
        return self.split(parts == (repeat - 1) % (parts.max() + 1))
