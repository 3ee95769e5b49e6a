"""The stored record of a job's runs: a JSON file beside their predictions."""

import json
from pathlib import Path
from typing import Any

from annobench.errors import InputError
from annobench.files import atomic

FORMAT = 1

Row = dict[str, Any]


def write_rows(rows: list[Row], path: Path) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps({"format": FORMAT, "rows": rows}, indent=1))


def read_rows(path: Path) -> list[Row]:
    try:
        stored = json.loads(path.read_text())
    except ValueError as error:
        raise InputError(f"{path} is damaged: delete it, and its runs will be redone") from error
    if stored["format"] > FORMAT:
        raise InputError(f"{path} was written by a later annobench: upgrade to read it")
    return stored["rows"]


def unfinished(path: Path) -> Path:
    """Where a job keeps its rows until it has them all."""
    return path.with_suffix(".unfinished.json")
