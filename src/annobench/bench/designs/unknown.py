"""Leaves each set of `level` types out of the reference in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Literal

from annobench.bench.designs._series import SeriesOfCounts, step
from annobench.bench.tasks.task import Side, Task
from annobench.errors import NotApplicableError

if TYPE_CHECKING:
    from annobench.bench.tasks.case import Case


MOST_SETS = 50


class Unknown(SeriesOfCounts):
    question = "Is a type that the reference lacks recognised as new?"
    criterion = "unknown_types"
    figure = "left_out"
    level_name = "Types left out of the reference"

    # Markers from the full reference were chosen against the left-out types, and so tell of them.
    markers_from: Literal["cut_reference", "full_reference"] = "cut_reference"

    def count(self, types: int | None, marker_sets: int) -> int:
        sizes = {int(level) for level in self.levels}
        if types is None or types <= max(sizes):
            return self.repeats * len(sizes)
        return self.repeats * sum(_count_sets(types, size) for size in sizes)

    def tasks(self, case: Case) -> Iterator[Task]:
        for level, repeat, reference, query in self.steps(case):
            labels, size = case.obs(reference)["cell_type"], int(level)
            types = case.shared_types(labels, query)
            if len(types) <= size:
                raise NotApplicableError(
                    f"leaving out {size} of {len(types)} shared types leaves none"
                )
            is_full = self.markers_from == "full_reference"
            lists = (
                _markers_of(case, reference, query, self.marker_log2_fold_change)
                if is_full
                else None
            )
            for left_out in _some_sets(case, types, size):
                kept = replace(reference, cells=labels.index[~labels.isin(left_out)].tolist())
                what = f"without {' and '.join(left_out)}, types"
                task = step(what, size, repeat, kept, query, left_out="; ".join(left_out))
                others = lists and {name: lists[name] for name in lists if name not in left_out}
                yield replace(task, reject=True, marker_lists=others)


def _count_sets(types: int, size: int) -> int:
    return types if size == 1 else min(comb(types, size), MOST_SETS)


def _some_sets(case: Case, types: list[str], size: int) -> list[tuple[str, ...]]:
    if comb(len(types), size) == _count_sets(len(types), size):
        return list(combinations(types, size))
    case.notes.append(f"{MOST_SETS} of the sets of {size} types were drawn at random.")
    rng, drawn = case.rng(size), set[tuple[str, ...]]()
    while len(drawn) < MOST_SETS:
        drawn.add(tuple(sorted(rng.choice(types, size, replace=False).tolist())))
    return sorted(drawn)


def _markers_of(
    case: Case, reference: Side, query: Side, least: float | None
) -> dict[str, list[str]]:
    from annobench.bench.tasks.inputs import load_inputs
    from annobench.methods.steps.markers import top_markers

    cells = load_inputs(Task("", query, reference), case.store).reference
    return top_markers(cells) if least is None else top_markers(cells, min_log2_fold_change=least)


DESIGN = Unknown
