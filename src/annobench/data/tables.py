"""Small tables, of labels or markers, as people really save them."""

import re

import pandas as pd

from annobench.errors import InputError, unknown_name


def as_text(values: pd.Series) -> pd.Series:
    """Text without outer spaces, empty where missing. A gap does not turn 1 into 1.0."""
    codes, distinct = pd.factorize(values)
    spelled = [
        str(int(value)) if pd.api.types.is_float(value) and value % 1 == 0 else str(value).strip()
        for value in distinct
    ]
    return pd.Series(pd.Index([*spelled, ""], dtype=object)[codes], index=values.index)


def plain(name: object) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The first of `names` that the table has, as the table spells it."""
    for name in names:
        if name in table.columns:
            return name
        alike = [column for column in table.columns if plain(column) == plain(name)]
        if len(alike) == 1:
            return alike[0]
    return None


def get_column(table: pd.DataFrame, name: str, role: str) -> pd.Series:
    """The column that the user named for `role`, or an error with the nearest name."""
    column = find_column(table, name)
    if column is None:
        columns = [str(column) for column in table.columns]
        choice = f"The cells have the columns {', '.join(columns[:30])}."
        if not columns:
            choice = "The cells have no columns; give a table of them as `labels`."
        mistake = unknown_name(f"{role} column", name, columns)
        raise InputError(f"{mistake}{' ' if columns else '. '}{choice}")
    return table[column]
