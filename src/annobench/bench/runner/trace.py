"""Lists, from inside a method's process, the files that it opens and the programs that it calls.

Each is written down at once, so that the list outlasts a crash. `runner.watch` reads it.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

TRACE_FILE = "trace"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_WORDS_AT = {"subprocess.Popen": 1, "os.exec": 1, "os.posix_spawn": 1, "os.system": 0}
_PATHS = {
    "os.listdir": ("listed", 0),
    "os.scandir": ("listed", 0),
    "ctypes.dlopen": ("read", 0),
    "sqlite3.connect": ("read", 0),
    "os.rename": ("written", 1),
    "os.remove": ("written", 0),
}
_EVENTS = {"open", *_WORDS_AT, *_PATHS}


def stamp(path: str) -> list[int] | None:
    """Moves with any edit, and costs no reading."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return None


def start_trace(trace: Path) -> None:
    """For the rest of this process, and of those forked from it."""
    descriptor = os.open(trace, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    seen = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        # Whatever a method passes, the trace must not be what fails.
        with suppress(Exception):
            for use, name in _uses(event, arguments):
                path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
                if (
                    (use, path) not in seen
                    and "-packages/" not in path
                    and not path.startswith("/proc")
                ):
                    seen.add((use, path))
                    os.write(descriptor, f"\n{json.dumps([use, path, stamp(path)])}".encode())

    sys.addaudithook(hook)
    _announce_hdf5()


def _uses(event: str, arguments: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    if event == "open":
        yield "written" if arguments[2] & _WRITING else "read", arguments[0]
    elif event in _PATHS:
        use, position = _PATHS[event]
        yield use, arguments[position]
    else:
        given = arguments[_WORDS_AT[event]]
        words = [*map(os.fsdecode, given if isinstance(given, list | tuple) else [given])]
        folder = Path(arguments[2] or "") if event == "subprocess.Popen" else Path()
        # A word may be a shell's whole line, or `--option=FILE`.
        parts = [part.strip("'\"") for word in words for part in word.replace("=", " ").split()]
        for word in dict.fromkeys([*words, *parts]):
            if os.path.isfile(folder / word):  # noqa: PTH113
                yield "passed", folder / word


def _announce_hdf5() -> None:
    """HDF5 opens its files in C, unseen, and is how weights and AnnData are mostly read."""
    import h5py

    opens = h5py.File.__init__

    @wraps(opens)
    def announcing(file: Any, name: Any, mode: str = "r", *others: Any, **options: Any) -> None:
        if isinstance(name, str | bytes | os.PathLike):
            sys.audit("open", os.fspath(name), mode, os.O_RDONLY if mode == "r" else os.O_RDWR)
        opens(file, name, mode, *others, **options)

    h5py.File.__init__ = announcing
