"""A run that is killed at any moment loses nothing, and leaves nothing running."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir

import pandas as pd
import pytest
from commands import BIN, command, config_file, repeatable_scores, succeeds
from misbehaving import method
from processes import eventually, processes_in, start_in_a_fork
from toy import run_study, toy_config

from annobench.bench.plan.journal import noted_runs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process controls")

KILLS = int(os.environ.get("KILLS", "6"))
# A terminal signals the whole group; `kill` and the kernel, the one process.
WAYS = {
    "SIGKILL": lambda pid: os.kill(pid, signal.SIGKILL),
    "Ctrl-C": lambda pid: os.killpg(pid, signal.SIGINT),
    "SIGINT": lambda pid: os.kill(pid, signal.SIGINT),
    "SIGTERM to the group": lambda pid: os.killpg(pid, signal.SIGTERM),
    "SIGKILL to the group": lambda pid: os.killpg(pid, signal.SIGKILL),
    "SIGTERM": lambda pid: os.kill(pid, signal.SIGTERM),
}
# A kill comes a random moment after one of these appears: by the clock alone, a busy machine would
# miss whole stages. There are seven, so that each meets another way of killing every time.
STAGES = [
    "results/predictions/*/*/untidy/fold-1*.gz",
    "results/logs/dataset/*",
    "results/predictions/*/*/untidy/fold-4*.gz",
    "results/tables/scores.csv",
    "results/logs/predict/*",
    "results/logs/tables/*",
    "results/.lock",
]


def study(folder, untidy=None):
    return toy_config(
        folder,
        methods={"untidy": untidy or method("guesses_untidily", calls="calls")},
        experiments={"intra": {"kind": "folds", "reruns": 0}},
        run={"experiments": ["intra"], "datasets": ["one"], "methods": ["untidy", "random"]},
    )


def finished_runs(folder):
    return [row for one in folder.glob("results/predictions/**/*.jsonl") for row in noted_runs(one)]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("unbroken")):
        run_study(study(folder), until="tables")
    return repeatable_scores(folder / "results")


def check_nothing_was_lost(folder, scores, before, kills):
    pd.testing.assert_frame_equal(repeatable_scores(folder / "results"), scores)
    after = finished_runs(folder)
    assert len(after) == len(scores)
    assert all(row in after for row in before)
    calls = Counter((folder / "calls").read_text().split())
    assert calls.total() <= len(calls) + kills, "only a run that was cut off may start twice"
    assert (folder / "results" / "report.html").read_text().rstrip().endswith("</html>")
    assert not list(folder.glob("results/*/**/.partial-*"))
    assert not processes_in(folder)


@pytest.mark.parametrize("number", range(KILLS))
def test_a_study_that_was_killed_in_any_stage_is_finished(tmp_path, unbroken, number):
    stage, (way, kill) = STAGES[number % len(STAGES)], [*WAYS.items()][number % len(WAYS)]
    run = start_in_a_fork(tmp_path, config := study(tmp_path))
    assert eventually(lambda: any(tmp_path.glob(stage)), 300)
    time.sleep(random.Random(number).uniform(0, 0.3))
    assert run.is_alive()
    kill(run.pid)
    assert eventually(lambda: not run.is_alive(), 60)
    assert eventually(lambda: not processes_in(tmp_path), 20), (way, processes_in(tmp_path))
    before = finished_runs(tmp_path)
    print(f"{way} after {stage}, with {len(before)} runs finished: exit code {run.exitcode}")
    with chdir(tmp_path):
        run_study(config)
    check_nothing_was_lost(tmp_path, unbroken, before, kills=1)


def test_the_same_command_finishes_a_run_that_was_killed_in_every_way(tmp_path, unbroken):
    """Four of the starts finish one more fold. Each then hangs in the next, until it is killed."""
    words = ["annobench", "run", "--cores", "2", *config_file(tmp_path, study(tmp_path))]
    for number, (way, kill) in enumerate(WAYS.items()):
        (hanging := tmp_path / "hanging").unlink(missing_ok=True)
        workflow = subprocess.Popen(
            [BIN / words[0], *words[1:]],
            cwd=tmp_path,
            env=os.environ | {"HANG_FROM_CALL": str(number + min(number, 4) + 1)},
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            assert eventually(hanging.exists, 120), way
            assert ["sleep", "600"] in processes_in(tmp_path)
            if number == 0:
                second = command(tmp_path, *words)
                assert second.returncode == 1
                assert "another run is using" in second.stdout
            kill(workflow.pid)
            assert workflow.wait(20)
        finally:
            workflow.kill()
        assert eventually(lambda: not processes_in(tmp_path), 20), (way, processes_in(tmp_path))
    before = finished_runs(tmp_path)
    assert len(before) == 8
    succeeds(tmp_path, *words)
    check_nothing_was_lost(tmp_path, unbroken, before, kills=len(WAYS))


def test_a_kill_ends_the_children_of_a_method_that_is_still_loading(tmp_path):
    (tmp_path / "m.py").write_text(
        "import pathlib, subprocess, time\n"
        "subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        "pathlib.Path('pid').touch()\n"
        "time.sleep(600)\n"
    )
    config = study(tmp_path, {"python": "m.py:f"})
    config["run"]["methods"].reverse()  # so that another method's host is waiting
    run = start_in_a_fork(tmp_path, config)
    try:
        assert eventually((tmp_path / "pid").exists, 120)
        assert ["sleep", "600"] in processes_in(tmp_path)
    finally:
        run.kill()
    assert eventually(lambda: not processes_in(tmp_path), 20), processes_in(tmp_path)
