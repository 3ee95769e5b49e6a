"""What a method is given, and what it returns.

A method is `annotate(reference, query, **params)`, `annotate(markers, query, **params)` or
`annotate(reference, markers, query, **params)`, as its record's `needs` says. It also gets `seed`
if it names that parameter. `reference` and `query` are AnnData:

- `X` is a CSR matrix of float32 counts, with sorted int32 indices and no stored zeros. If
  `uns["values"]` is "aligned", it is already normalised and partly negative. If it is "relative",
  it holds each gene's share of 10,000, since the file had no true counts.
- Gene names are unique and spelled alike on both sides, but the two lists may differ.
- `reference.obs["cell_type"]` is categorical text, with sorted categories that all occur.
- `var` has `symbol` and `ensembl_id`. Where a dataset has them, `obs["group"]` holds codes for its
  donors, and `obsm` its named embeddings.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

Markers = Mapping[str, Sequence[str]]
STATUSES = ["sure", "doubtful", "novel", "empty"]  # for a column `status` among the details


@dataclass(frozen=True)
class Prediction:
    """A method's answer, with one entry or row for each query cell."""

    labels: np.ndarray  # of objects: text, or None for "no type"
    confidence: np.ndarray | None = None  # higher is surer
    scores: pd.DataFrame | None = None  # a column for each type
    details: pd.DataFrame | None = None  # any other columns worth keeping
    empty: np.ndarray | None = None  # the cells that held no evidence; the harness sets it
    seconds: float | None = None  # without start-up, where it ran in another process

    @classmethod
    def from_codes(
        cls,
        codes: np.ndarray,
        types: Sequence[str] | pd.Index,
        confidence: np.ndarray | None = None,
        scores: np.ndarray | None = None,
    ) -> Self:
        """From positions in `types`, where -1 is "no type"."""
        labels = np.array([*types, None], dtype=object)[codes]
        table = None if scores is None else pd.DataFrame(scores, columns=list(types))
        return cls(labels, confidence, table)

    def take(self, rows: np.ndarray) -> "Prediction":
        """These rows, where -1 is a cell without evidence."""
        scores, details = (
            None if table is None else table.reset_index(drop=True).reindex(rows)
            for table in (self.scores, self.details)
        )
        if details is not None and "status" in details:
            details["status"] = details["status"].mask(rows < 0, "empty")
        confidence = None if self.confidence is None else np.append(self.confidence, np.nan)[rows]
        labels = np.append(self.labels, np.array([None]))[rows]
        empty = np.append(
            np.zeros(len(self.labels), bool) if self.empty is None else self.empty, True
        )
        return Prediction(labels, confidence, scores, details, empty[rows])

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> Self:
        """Of consecutive blocks of cells."""

        def join(name: str) -> Any:
            values = [getattr(part, name) for part in parts]
            if isinstance(values[0], pd.DataFrame):
                return pd.concat(values, ignore_index=True)
            return None if any(one is None for one in values) else np.concatenate(values)

        return cls(*map(join, ("labels", "confidence", "scores", "details", "empty")))
