"""No program of a method outlives the call, and an import changes nothing in the process."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from annobench.support.programs import tied_program

# It leaves a child, and one that detaches.
PROGRAM = "sleep 60 & echo $! >> pids; setsid sleep 60 & echo $! >> pids; echo $$ >> pids"
CALLER = f"""
import os, sys
from pathlib import Path
from annobench.support.programs import tied_program
with tied_program(["sh", "-c", "{PROGRAM}; echo ready; wait"], os.environ, Path("scratch")) as one:
    for line in one.stdout:
        print(line, flush=True)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps detached children")


def running(folder):
    pids = map(int, (folder / "pids").read_text().split())
    return [pid for pid in pids if psutil.pid_exists(pid)]


@on_linux
@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_caller_leaves_no_program_and_no_copy_of_the_data(tmp_path, send, stop):
    (tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", CALLER],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as caller:
        caller.stdout.readline()
        assert len(running(tmp_path)) == 3
        send(caller.pid, stop)
    deadline = time.monotonic() + 20
    while (tmp_path / "scratch").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not (tmp_path / "scratch").exists()
    assert running(tmp_path) == []


@on_linux
def test_what_a_finished_program_left_running_is_ended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tied_program(["sh", "-c", f"{PROGRAM}; echo done; exit 3"], os.environ) as program:
        assert program.stdout.read() == "done\n"
    assert (program.returncode, running(tmp_path)) == (3, [])


def test_importing_changes_no_setting_even_without_a_cache(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "import os, numba\n"
        "before = dict(os.environ), numba.config.CACHE_DIR\n"
        "from annobench.support.kernels import kernel\n"
        "assert kernel('i8(i8)')(lambda x: x + 1)(1) == 2\n"
        "assert (dict(os.environ), numba.config.CACHE_DIR) == before\n"
    )
    variables = os.environ | {"XDG_CACHE_HOME": "/dev/null/cache", "TMPDIR": str(tmp_path)}
    variables.pop("NUMBA_CACHE_DIR", None)
    subprocess.run([sys.executable, tmp_path / "kernel.py"], env=variables, check=True)
    assert list(tmp_path.glob("annobench-*/numba_cache_dir/*/*.nbi"))
