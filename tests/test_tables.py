import csv
import gzip

import pandas as pd
import pytest

from annobench.tables import read_table, write_table

NAMES = ["=1+1", "+x", "-cmd", "@SUM(A1)", "'=quoted", "'tis", "-1", "NA", "01", 'a,"b"', None]


def test_names_stay_text_in_a_spreadsheet_and_come_back_as_typed(tmp_path):
    write_table(pd.DataFrame({"label": NAMES, "score": -0.5}), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="") as stream:
        fields = [row["label"] for row in csv.DictReader(stream)]
    assert [field for field in fields if field.startswith(tuple("=+-@"))] == ["-1"]
    table = read_table(tmp_path / "table.csv")
    assert list(table["label"].fillna("no type")) == [*NAMES[:-1], "no type"]
    assert set(table["score"]) == {-0.5}


@pytest.mark.parametrize("name", ["table.csv", "table.csv.gz"])
def test_it_writes_what_pandas_would(tmp_path, name):
    texts = ["γδ T", 'a "b"', "a,b", "two\nlines", None, "plain"]
    table = pd.DataFrame(
        {
            "text": pd.Series(texts, dtype=object),
            "category, too": pd.Categorical(texts),
            "nullable": pd.array([1, None, -3, 4, 5, 6], "Int64"),
            "mixed": pd.Series([1, 1.0, True, "x,y", None, -1e-05], dtype=object),
            "flag": [True, False] * 3,
            "number": [0.1234567, float("nan"), -2, 1e-9, float("inf"), 3],
        }
    )
    for part in (table, table[["text"]], table[:0]):
        write_table(part, tmp_path / name)
        with (gzip.open if name.endswith("gz") else open)(tmp_path / name, "rb") as file:
            assert file.read().decode() == part.to_csv(index=False, float_format="%.6g")


def test_a_type_that_heads_a_column_stays_text(tmp_path):
    write_table(pd.DataFrame({"=1+1": [2]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "'=1+1\n2\n"
    assert list(read_table(tmp_path / "table.csv")) == ["=1+1"]
