"""An outdir of an earlier release opens, and a run in it loses nothing."""

import tarfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from toy import run_study

from annobench.bench.plan.records import read_records
from annobench.support.config_files import read_config

DATA = Path(__file__).parents[1] / "data"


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

    with chdir(tmp_path):  # on the same draws, also where Splatter is installed
        run_study(read_config(Path("study.yaml")) | {"simulator": "python"})
    assert all(path.read_bytes().startswith(content) for path, content in stored.items())
    after = pd.read_csv(outdir / "tables/scores.csv")
    assert list(after["accuracy"]) == list(before["accuracy"]) == [0.95, 0.925]
    assert not list(outdir.glob("*/*maca*")) + list(outdir.glob("*/huang*"))
