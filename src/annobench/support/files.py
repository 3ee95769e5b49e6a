"""Our own files: none passes for finished before it is, and a damaged one is named."""

import errno
import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from annobench.errors import InputError

SCRATCH_PREFIX = ".partial-"
ABANDONED_AFTER_S = 24 * 3600
_HOST = f"{zlib.crc32(os.uname().nodename.encode()):x}"
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in DISK_FULL


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{SCRATCH_PREFIX}{_HOST}-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno in DISK_FULL:  # which is reported without the file's name
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    except RuntimeError as error:  # which is how HDF5 reports a full disk when it closes a file
        for code in DISK_FULL:
            if f"errno = {code}," in str(error):
                raise OSError(code, os.strerror(code), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def clear_abandoned(folder: Path) -> None:
    """Removes what a killed process left half written. Another machine's gets a day."""
    for path in folder.glob(f"{SCRATCH_PREFIX}*-*-*"):
        host, process = path.name.removeprefix(SCRATCH_PREFIX).split("-")[:2]
        with suppress(OSError, ValueError):
            if host == _HOST:
                is_abandoned = not _is_running(int(process))
            else:
                is_abandoned = (
                    process.isdigit() and time.time() - path.stat().st_mtime > ABANDONED_AFTER_S
                )
            if is_abandoned:
                path.unlink()


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def write_json(value: object, path: Path, indent: int | None = None) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(value, indent=indent))


@contextmanager
def stored(path: Path, made_as: Path | None = None) -> Iterator[None]:
    """Around the reading of a file that the workflow made, alone or as part of `made_as`."""
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:  # on a damaged file, parsers raise anything
        detail = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path} can't be read ({detail}). Delete {made_as or 'it'}, and run again."
        ) from error
