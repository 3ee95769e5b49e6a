"""Parallel workers must collect the same tests, whenever and wherever each starts."""

import os
import subprocess
import sys
from pathlib import Path


def collected(hash_seed, temporary):
    temporary.mkdir()
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "--collect-only",
            "-q",
            "--assert=plain",
            "-p",
            "no:cacheprovider",
        ],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "TMPDIR": str(temporary)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    return [line for line in result.stdout.splitlines() if "::" in line]


def test_no_test_id_or_order_is_left_to_chance(tmp_path):
    first = collected("1", tmp_path / "first")  # takes seconds, so a timestamp would differ too
    assert any(Path(__file__).name in test for test in first)
    assert collected("2", tmp_path / "second") == first
