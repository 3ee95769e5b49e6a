import csv

import pandas as pd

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
