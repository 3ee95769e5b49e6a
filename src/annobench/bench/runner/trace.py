"""Lists, from inside a method's process, the files that it opens and the programs that it calls.

Each is written down at once, so that the list outlasts a crash. `runner.watch` reads it. This also
runs in a method's own environment, so it needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

TRACE_FILE = "trace"
TRACE_VARIABLE = "ANNOBENCH_TRACE"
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
_NO_USERS_FILES = ("/proc/", f"{Path(os.__file__).parent}/")


def stamp(path: str) -> list[int] | None:
    """Moves with any edit, and costs no reading."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return None


def start_trace(trace: Path) -> None:
    """For the rest of this process, those forked from it, and every Python that they start."""
    on_start = str(Path(__file__).with_name("on_start"))
    search = os.pathsep.join(filter(None, [on_start, os.environ.get("PYTHONPATH")]))
    os.environ.update({TRACE_VARIABLE: str(trace), "PYTHONPATH": search})
    os.environ["ANNOBENCH_PYTHONPATH"] = on_start  # the part that another environment keeps
    add_to_trace(trace)


def add_to_trace(trace: Path | str) -> None:
    descriptor = os.open(trace, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    seen = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        # Whatever a method passes, the trace must not be what fails.
        with suppress(Exception):
            _announce_hdf5()
            for use, name in _uses(event, arguments):
                path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
                if (use, path) in seen or "-packages/" in path or path.startswith(_NO_USERS_FILES):
                    continue
                if use == "listed" and _is_a_search_for_modules(path):
                    continue
                seen.add((use, path))
                os.write(descriptor, f"\n{json.dumps([use, path, stamp(path)])}".encode())

    _announce_hdf5()
    sys.addaudithook(hook)


def _is_a_search_for_modules(folder: str) -> bool:
    lister = sys._getframe(2).f_code.co_filename  # above this function and the hook
    return "importlib" in lister or folder.endswith("-packages")


def _uses(event: str, arguments: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    if event == "open":
        yield "written" if arguments[2] & _WRITING else "read", arguments[0]
    elif event in _PATHS:
        use, position = _PATHS[event]
        yield use, arguments[position]
    else:
        given = arguments[_WORDS_AT[event]]
        words = [*map(os.fsdecode, given if isinstance(given, (list, tuple)) else [given])]
        cwd, variables = arguments[2:4] if event == "subprocess.Popen" else (None, None)
        folder = Path(cwd or "")
        program = shutil.which(words[0], path=(variables or os.environ).get("PATH"))
        # A word may be a shell's whole line, or `--option=FILE`.
        parts = [part.strip("'\"") for word in words for part in word.replace("=", " ").split()]
        for word in dict.fromkeys([program or "", *words, *parts]):
            if os.path.isfile(folder / word):  # noqa: PTH113
                yield "passed", folder / word


def _announce_hdf5() -> None:
    """Wraps `h5py.File` once it is imported, in the method's process alone.

    HDF5 is how weights and AnnData are mostly read. It opens files in C, and has no hook for that.
    """
    file_class = getattr(sys.modules.get("h5py"), "File", None)
    if file_class is None or hasattr(file_class.__init__, "is_announced"):
        return
    opens = file_class.__init__

    @wraps(opens)
    def announcing(file: Any, name: Any, mode: str = "r", *others: Any, **options: Any) -> None:
        if isinstance(name, (str, bytes, os.PathLike)):
            sys.audit("open", os.fspath(name), mode, os.O_RDONLY if mode == "r" else os.O_RDWR)
        opens(file, name, mode, *others, **options)

    vars(announcing)["is_announced"] = True
    file_class.__init__ = announcing
