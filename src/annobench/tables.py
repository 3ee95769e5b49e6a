"""CSV tables in which users' text stays text, even when a spreadsheet opens them."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from annobench.files import atomic

# What a spreadsheet would take for a formula gets an apostrophe. Plain numbers are safe.
_FORMULA = r"'*(?:[=@\t\r]|[+-](?!\d+\.?\d*$))"
_ESCAPE = re.compile(f"^(?={_FORMULA})")
_UNESCAPE = re.compile(f"^'(?={_FORMULA})")
# With no time or scratch name in the header, equal tables are equal files.
_GZIP = {"method": "gzip", "compresslevel": 1, "mtime": 0, "filename": ""}

TEXT_COLUMNS = (
    *("experiment", "dataset", "task", "method", "level", "variant", "reason", "left_out"),
    *("cell", "group", "type", "truth", "label", "markers", "note", "rare_type"),
    *("nearest", "runner_up"),
)


def write_table(table: pd.DataFrame, path: Path, float_format: str = "%.6g") -> None:
    compression = _GZIP if path.suffix == ".gz" else None
    with atomic(path) as partial, partial.open("wb") as stream:
        _substitute(table, _ESCAPE, "'").to_csv(
            stream, index=False, float_format=float_format, compression=compression
        )


def read_table(path: Path, columns: Iterable[str] | None = None) -> pd.DataFrame:
    """Only an empty field is missing, so a type called `NA` or `01` comes back as it is."""
    table = pd.read_csv(
        path,
        usecols=None if columns is None else set(columns).__contains__,
        dtype=dict.fromkeys(TEXT_COLUMNS, object),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    return _substitute(table, _UNESCAPE, "")


def _substitute(table: pd.DataFrame, pattern: re.Pattern[str], text: str) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in table.select_dtypes(["object", "category", "string"]):
        changes = {
            value: pattern.sub(text, value)
            for value in table[name].unique()
            if isinstance(value, str) and pattern.match(value)
        }
        if changes:
            table[name] = [changes.get(value, value) for value in table[name]]
    return table
