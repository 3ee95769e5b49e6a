"""What a paper's tables may read besides the engine's tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annobench.bench.plan.records import RunRecord


@dataclass(frozen=True)
class StoredStudy:
    outdir: Path
    manifest: dict[str, Any]
    summaries: list[dict[str, Any]]  # of each dataset, simulation and marker set
    records: list[RunRecord]
    analyses: dict[str, list[dict[str, Any]]]  # the rows of each analysis that ran
