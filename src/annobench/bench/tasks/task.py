"""A task: the recipe for one reference and one query, not a copy of them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from annobench.support.files import stored

TASKS_FILE = "tasks.json"
MARKERS_FILE = "markers.json"
ALL_MARKERS_FILE = "all-markers.json"
SUMMARY_FILE = "summary.json"  # beside each prepared dataset


@dataclass(frozen=True)
class Side:
    file: str  # relative to `outdir`
    cells: list[int] | None = None  # None is all
    genes: list[int] | None = None
    whole_totals: bool = False  # the genes left out still count towards each cell's total
    normalised_again: list[str] | None = None  # tools for which they don't
    reads: float = 1  # the chance that each count is kept
    wrong_labels: float = 0  # the share of cells given another type's label

    @property
    def is_as_stored(self) -> bool:
        """Whether its cells have the counts and the labels of the file."""
        return self == Side(self.file, self.cells)


@dataclass(frozen=True)
class Task:
    name: str
    query: Side
    reference: Side | None = None
    markers: str | None = None  # a prepared marker set, in place of a reference
    marker_lists: dict[str, list[str]] | None = None  # in place of those fitted on the reference
    seed: int = 0  # of the draws that make the task
    method_seed: int = 1  # the study's, so that a method answers as it would in `annotate`
    reject: bool = False  # methods that have a rejecting mode use it
    tags: dict[str, Any] = field(default_factory=dict)  # columns of the tables
    skip: tuple[str, str] | None = None  # the status and reason, if no method can run

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        sides: dict[str, Any] = {
            side: Side(**fields[side]) for side in ("query", "reference") if fields[side]
        }
        return cls(**fields | sides)


def read_prepared(path: Path) -> dict[str, Any]:
    """A JSON file in the folder of a prepared dataset, marker set or set of tasks."""
    with stored(path, path.parent):
        return json.loads(path.read_text())


def read_summary(folder: Path) -> dict[str, Any]:
    return read_prepared(folder / SUMMARY_FILE)


def sizes_of(cells: Any) -> dict[str, Any]:
    """What the summary of an AnnData begins with."""
    return {"cells": cells.n_obs, "genes": cells.n_vars, "types": cells.obs["cell_type"].nunique()}
