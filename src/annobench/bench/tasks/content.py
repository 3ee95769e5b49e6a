"""A digest of what a task asks. It stays the same across machines and versions of annobench."""

import hashlib
import json
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from annobench.bench.store import PreparedCells
from annobench.bench.tasks.task import Task
from annobench.support.threads import blocks

DIGITS = 16
_BLOCK_VALUES = 2**17


def cells_content(prepared: PreparedCells) -> str:
    """Of a prepared dataset's counts, genes, labels and donors."""
    about = prepared.about.obs.filter(["cell_type", "group"]).astype(str).to_numpy().tolist()
    found = hashlib.sha256(json.dumps([list(prepared.about.var_names), about]).encode())
    with prepared.arrays() as arrays:

        def parts(name: str, dtype: str) -> Iterator[np.ndarray]:
            whole = arrays[name]
            return (np.asarray(whole[block], dtype) for block in blocks(len(whole), _BLOCK_VALUES))

        for part in chain(parts("indptr", "<i4"), parts("indices", "<i4")):
            found.update(part.data)
        if all((part == np.rint(part)).all() for part in parts("data", "<f4")):
            for part in parts("data", "<f4"):
                found.update(part.data)
        else:  # they were worked out from logarithms, whose last digits vary by machine
            total = sum(np.log1p(part).sum(dtype=float) for part in parts("data", "<f4"))
            found.update(f"{total / len(arrays['data']):.4g}".encode())
    return found.hexdigest()


def task_content(task: Task, answers: pd.DataFrame, content_of: Callable[[str], str]) -> str:
    """Of its data, its cuts, its seed, the number of genes that matched, and the right answers."""
    sides = [
        [content_of(side.file), side.cells, side.genes, float(side.reads), float(side.wrong_labels)]
        for side in filter(None, [task.query, task.reference])
    ]
    right = answers.sort_index()[["truth", "unseen"]].to_numpy().tolist()
    asked = [sides, task.seed, task.reject, task.tags.get("shared_genes"), right]
    # With a word before it, so that no reader of a table takes it for a number.
    return f"task-{hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:DIGITS]}"
