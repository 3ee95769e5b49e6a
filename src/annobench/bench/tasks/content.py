"""A digest of what a task asks. It stays the same across machines and versions of annobench."""

import hashlib
import json
from collections.abc import Callable

import numpy as np
import pandas as pd

from annobench.bench.store import PreparedCells
from annobench.bench.tasks.task import Task
from annobench.io.values import whole_cells

DIGITS = 16


def cells_content(prepared: PreparedCells) -> str:
    """Of a prepared dataset's counts, genes, labels and donors."""
    cells = prepared.read()
    matrix = cells.X
    about = cells.obs.filter(["cell_type", "group"]).astype(str).to_numpy().tolist()
    found = hashlib.sha256(json.dumps([list(cells.var_names), about]).encode())
    for part in (matrix.indptr, matrix.indices):
        found.update(np.ascontiguousarray(part, "<i4").data)
    if not whole_cells(matrix).all():
        # They were worked out from logarithms, whose last digits vary by machine.
        found.update(f"{np.log1p(matrix.data).mean(dtype=float):.4g}".encode())
    else:
        found.update(np.ascontiguousarray(matrix.data, "<f4").data)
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
