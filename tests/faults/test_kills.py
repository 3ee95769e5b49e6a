"""A run that is killed at any moment loses nothing, and leaves nothing running."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from commands import BIN, command, config_file, repeatable_scores, succeeds
from misbehaving import method
from toy import toy_config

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
    "results/logs/datasets/*",
    "results/predictions/*/*/untidy/fold-4*.gz",
    "results/tables/scores.csv",
    "results/logs/tasks/*/*",
    "results/logs/tables.log",
    ".snakemake",
]


def study(folder, untidy=None):
    """The one command that starts the study, and finishes it."""
    config = toy_config(
        folder,
        methods={"untidy": untidy or method("guesses_untidily", calls="calls")},
        experiments={"intra": {"kind": "folds", "reruns": 0}},
        run={"experiments": ["intra"], "datasets": ["one"], "methods": ["untidy", "random"]},
    )
    return ["annobench", "run", "--cores", "2", *config_file(folder, config)]


def start(folder, words):
    return subprocess.Popen(
        [BIN / words[0], *words[1:]],
        cwd=folder,
        env=os.environ | {"STUDY": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def processes_of(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("STUDY") == str(folder):
                found.append(process.cmdline())
    return found


def eventually(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def finished_runs(folder):
    folders = folder.glob("results/predictions/*/*/*")
    return [row for one in folders for row in noted_runs(one)]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    succeeds(folder, *study(folder), "--until", "tables")
    return repeatable_scores(folder / "results")


@pytest.mark.parametrize("number", range(KILLS))
def test_the_same_command_finishes_a_killed_run(tmp_path, unbroken, number):
    scores, stage = unbroken, STAGES[number % len(STAGES)]
    way, kill = [*WAYS.items()][number % len(WAYS)]
    words = study(tmp_path)
    workflow = start(tmp_path, words)
    assert eventually(lambda: any(tmp_path.glob(stage)), 300)
    time.sleep(random.Random(number).uniform(0, 1))
    assert workflow.poll() is None
    kill(workflow.pid)
    try:
        workflow.wait(60)
    finally:
        workflow.kill()
    assert eventually(lambda: not processes_of(tmp_path), 20), (way, processes_of(tmp_path))
    before = finished_runs(tmp_path)
    print(f"{way} after {stage}, with {len(before)} runs finished: exit code {workflow.returncode}")

    succeeds(tmp_path, *words, STUDY=str(tmp_path))
    pd.testing.assert_frame_equal(repeatable_scores(tmp_path / "results"), scores)
    after = finished_runs(tmp_path)
    assert len(after) == len(scores)
    assert all(row in after for row in before)
    calls = Counter((tmp_path / "calls").read_text().split())
    assert calls.total() <= len(calls) + 1, "only the run that was cut off may start twice"
    assert (tmp_path / "results" / "report.html").read_text().rstrip().endswith("</html>")
    assert not list(tmp_path.glob("results/*/**/.partial-*"))
    assert not processes_of(tmp_path)


@pytest.mark.parametrize("when", ["running", "loading"])
def test_a_second_run_is_refused_and_a_kill_ends_a_methods_children(tmp_path, when):
    pid_file = tmp_path / "pid"
    hangs = method("leaves_a_child", pid_file=str(pid_file), then_sleep=600)
    if when == "loading":
        (tmp_path / "m.py").write_text(
            "import pathlib, subprocess, time\n"
            "subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
            "pathlib.Path('pid').touch()\n"
            "time.sleep(600)\n"
        )
        hangs = {"python": "m.py:f"}
    words = study(tmp_path, hangs)
    workflow = start(tmp_path, words)
    try:
        assert eventually(pid_file.exists, 120)
        second = command(tmp_path, *words)
        assert second.returncode == 1
        assert "another run is using" in second.stdout
        assert ["sleep", "600"] in processes_of(tmp_path)
    finally:
        workflow.send_signal(signal.SIGKILL if when == "loading" else signal.SIGINT)
        workflow.wait(60)
    assert eventually(lambda: not processes_of(tmp_path), 20), processes_of(tmp_path)
