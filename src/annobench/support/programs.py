"""Runs a program that can't outlive us. As a script, this is the guard between the two."""

import json
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from annobench.support.lifetime import adopt_orphans, kill_descendants

_NOT_STARTED = 127  # a shell's exit code for a program that can't be started
_POLL_S = 0.01


@contextmanager
def tied_program(
    words: list[str], variables: Mapping[str, str], scratch: Path | None = None
) -> Iterator[subprocess.Popen[str]]:
    """Starts a program, whose `stdout` has its errors too. Read that to its end within the block.

    The program and all that it starts end with the block, or with this process however it ends.
    If the program is cut short in that way, the folder `scratch` is removed.
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,  # so that a signal to our group leaves the guard to clear up
    ) as guard:
        assert guard.stdin
        request = [words, dict(variables), scratch]
        print(json.dumps(request, default=str), file=guard.stdin, flush=True)
        yield guard


def _guard() -> int:
    """Its standard input closes when the process that started it ends."""
    words, variables, scratch = json.loads(sys.stdin.readline())
    adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        program = subprocess.Popen(words, env=variables, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"it can't be started: {error.strerror}")
        return _NOT_STARTED
    code = None
    try:
        while (code := program.poll()) is None:
            if select.select([sys.stdin], [], [], _POLL_S)[0]:
                return 1
    finally:
        kill_descendants()
        if scratch and code is None:
            shutil.rmtree(scratch, ignore_errors=True)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(_guard())
