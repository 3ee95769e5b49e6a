"""A full disk or a kill while `annotate` writes loses no label and no input, and leaves nothing."""

import os
import signal
import subprocess
import sys

import pandas as pd
import pytest
from commands import BIN, on_a_small_disk, succeeds
from toy import toy_cells

WORDS = ["annotate", "--method", "majority", "--reference", "reference.h5ad", "--query"]
KILLED_WHILE_WRITING = """
import os, sys
from annobench.annotation import writing
from annobench.cli.main import main
writing.write_elem = lambda *_: os.kill(os.getpid(), int(sys.argv[1]))
main(sys.argv[2:])
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    toy_cells().write_h5ad(tmp_path / "reference.h5ad")
    toy_cells(seed=1).write_h5ad(tmp_path / "query.h5ad")
    toy_cells(seed=1).to_df().rename_axis("cell").to_csv(tmp_path / "query.csv")


@pytest.mark.parametrize(("query", "spare"), [("query.h5ad", 0), ("query.csv", -150_000)])
def test_a_full_disk_gives_one_line_and_keeps_the_labels(tmp_path, query, spare):
    size = (tmp_path / "query.h5ad").stat().st_size + spare
    before = (tmp_path / query).read_bytes()
    script = f"'{BIN}/annobench' {' '.join(WORDS)} {query} --out disk/x.h5ad; echo $?; ls -A disk"
    result = on_a_small_disk(tmp_path, tmp_path / "disk", size, script)
    assert result.stdout.split() == ["1"]
    assert "Traceback" not in result.stderr
    cause, rescued = result.stderr.splitlines()[-1].split(" The labels are in ")
    assert cause == "Error: disk/x.h5ad can't be written: No space left on device."
    assert len(pd.read_csv(rescued.removesuffix("."))) == 120
    assert (tmp_path / query).read_bytes() == before


@pytest.mark.parametrize(("stop", "left"), [(signal.SIGKILL, 1), (signal.SIGTERM, 0)])
def test_a_kill_leaves_nothing_beyond_the_next_call(tmp_path, stop, left):
    words = [*WORDS, "query.h5ad", "--out"]
    killed = [sys.executable, "-c", KILLED_WHILE_WRITING, str(int(stop)), *words, "out/x.h5ad"]
    assert subprocess.run(killed, cwd=tmp_path, capture_output=True).returncode in (-9, 130)
    assert len(os.listdir(tmp_path / "out")) == left  # noqa: PTH208
    succeeds(tmp_path, "annobench", *words, "out/y.csv")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["y.csv"]
