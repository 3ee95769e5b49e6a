"""Our own files: none passes for finished before it is, and a damaged one is named."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annobench.errors import InputError

SCRATCH_PREFIX = ".partial-"
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in DISK_FULL


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{SCRATCH_PREFIX}{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno in DISK_FULL:  # which is reported without the file's name
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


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
