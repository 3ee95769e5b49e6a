"""CSV tables in which users' text stays text, even when a spreadsheet opens them."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from annobench.support.files import atomic

# What a spreadsheet would take for a formula gets an apostrophe. Plain numbers are safe.
_FORMULA = r"'*(?:[=@\t\r]|[+-](?!\d+\.?\d*$))"
_ESCAPE = re.compile(f"^(?={_FORMULA})")
_UNESCAPE = re.compile(f"^'(?={_FORMULA})")
# With no time or scratch name in the header, equal tables are equal files.
_GZIP = {"method": "gzip", "compresslevel": 1, "mtime": 0, "filename": ""}

_LONG = 50_000  # rows that are turned into text at a time

TEXT_COLUMNS = (
    *("experiment", "dataset", "task", "method", "level", "variant", "reason", "left_out"),
    *("cell", "group", "type", "truth", "label", "markers", "note", "rare_type"),
    *("nearest", "runner_up"),
)


def write_table(table: pd.DataFrame, path: Path, float_format: str = "%.6g") -> None:
    compression = _GZIP if path.suffix == ".gz" else None
    table = safe_for_spreadsheets(table)
    with atomic(path) as partial, partial.open("wb") as stream:
        if len(table) > _LONG and not compression:
            for rows in range(0, len(table), _LONG):
                part = _with_numbers_as_text(table[rows : rows + _LONG], float_format)
                part.to_csv(stream, index=False, header=not rows)
        else:
            table = _with_numbers_as_text(table, float_format)
            table.to_csv(stream, index=False, compression=compression)


def safe_for_spreadsheets(table: pd.DataFrame) -> pd.DataFrame:
    """The columns' names too, since a type's name can head one."""
    return _substitute(table, _ESCAPE, "'")


def _with_numbers_as_text(table: pd.DataFrame, float_format: str) -> pd.DataFrame:
    """In a quarter of the time that pandas takes for `float_format`."""
    table = table.copy(deep=False)
    for place in np.flatnonzero([dtype in (np.float32, np.float64) for dtype in table.dtypes]):
        values = table.iloc[:, place].tolist()
        texts = [float_format % value if value == value else "" for value in values]
        table.isetitem(place, np.array(texts, dtype=object))
    return table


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
    table.columns = [pattern.sub(text, one) if isinstance(one, str) else one for one in table]
    for name in table.select_dtypes(["object", "category", "string"]):
        changes = {
            value: pattern.sub(text, value)
            for value in table[name].unique()
            if isinstance(value, str) and pattern.match(value)
        }
        if changes:
            table[name] = [changes.get(value, value) for value in table[name]]
    return table
