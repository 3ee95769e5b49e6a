"""A line for each finished run of a method, so that none is done twice unasked.

Snakemake deletes a job's output before it runs the job again, for whatever reason. This file stays.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from annobench.bench.plan.records import RunRecord


def note_run(record: RunRecord, journal: Path) -> None:
    journal.parent.mkdir(parents=True, exist_ok=True)
    with journal.open("a", encoding="utf-8") as stream:
        # The break comes first, so that a line cut short spoils no other.
        stream.write(f"\n{record.model_dump_json(exclude_defaults=True)}")


def noted_runs(journal: Path) -> Iterator[RunRecord]:
    """Oldest first. The lines of format 1 are passed over: no run of today has their keys."""
    with suppress(FileNotFoundError):
        for line in journal.read_bytes().splitlines():
            with suppress(ValueError):
                yield RunRecord.model_validate_json(line)
