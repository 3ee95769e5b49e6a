"""A line for each finished run of a method, so that none is ever done twice.

Snakemake deletes a job's output before it runs the job again, for whatever reason. This file stays.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from annobench.runner.rows import Row

JOURNAL_FILE = "journal.jsonl"


def note_run(row: Row, folder: Path) -> None:
    with (folder / JOURNAL_FILE).open("a") as stream:
        # The break comes first, so that a line cut short spoils no other.
        stream.write(f"\n{json.dumps(row)}")


def noted_runs(folder: Path) -> Iterator[Row]:
    with suppress(FileNotFoundError):
        for line in (folder / JOURNAL_FILE).read_bytes().splitlines():
            with suppress(ValueError):
                yield json.loads(line)
