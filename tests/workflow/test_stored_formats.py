"""An outdir of an earlier release opens, and a run in it loses nothing."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest
from commands import succeeds

from annobench.bench.plan.records import read_records

DATA = Path(__file__).parents[1] / "data"
SAME_DRAWS = ["--config", "simulator=python"]  # also where Splatter is installed


@pytest.mark.parametrize("number", [1, 2])
def test_an_earlier_format(tmp_path, number):
    with tarfile.open(DATA / f"format-{number}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    outdir = tmp_path / "results"
    stored = {path: path.read_bytes() for path in outdir.glob("predictions/**/*.*")}
    before = pd.read_csv(outdir / "tables/scores.csv")
    [records] = map(read_records, outdir.glob("predictions/**/*.json"))
    assert [record.params for record in records] == [{"n_genes": 50}, {"n_genes": 100}]
    assert [record.row()["query_cells"] for record in records] == list(before["query_cells"])

    words = ["annobench", "run", "--cores", "2", "--configfile", "study.yaml", *SAME_DRAWS]
    succeeds(tmp_path, *words)
    assert all(path.read_bytes().startswith(content) for path, content in stored.items())
    after = pd.read_csv(outdir / "tables/scores.csv")
    assert list(after["accuracy"]) == list(before["accuracy"]) == [0.95, 0.925]
    assert not list(outdir.glob("*/*maca*")) + list(outdir.glob("*/huang*"))
