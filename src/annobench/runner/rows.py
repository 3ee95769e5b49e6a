"""The stored record of a job's runs: a JSON file beside their predictions."""

import json
from pathlib import Path
from typing import Any

from annobench.errors import InputError
from annobench.files import stored, write_json

FORMAT = 1

Row = dict[str, Any]


def write_rows(rows: list[Row], path: Path) -> None:
    write_json({"format": FORMAT, "rows": rows}, path, indent=1)


def read_rows(path: Path) -> list[Row]:
    with stored(path):
        record = json.loads(path.read_text())
        if record["format"] > FORMAT:
            raise InputError(f"{path} was written by a later annobench: upgrade to read it")
        return record["rows"]
