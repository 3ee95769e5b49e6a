"""Folders for what can be made again, also where the installation and the home are read-only."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_config_path

_USERS_CACHE_HOME = "ANNOBENCH_USERS_CACHE_HOME"


def cache_folder(cache: Path, name: str = "") -> Path:
    """The folder `name` of the cache or, if that can't be written, a temporary one in its place."""
    folder = cache / name if can_write(cache / name) else _temporary_cache() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def can_write(folder: Path) -> bool:
    """Whether files can be made in `folder`, which need not exist yet."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    return os.access(existing, os.W_OK | os.X_OK) and existing.is_dir()


def snakemake_environment() -> dict[str, str]:
    """Snakemake needs a cache to start. Its jobs get the user's back, which may hold data."""
    if can_write(user_cache_path("snakemake")):
        return {}
    return {"XDG_CACHE_HOME": str(_temporary_cache()), _USERS_CACHE_HOME: str(user_cache_path())}


def library_cache_variables() -> dict[str, str]:
    """Numba and CellTypist raise, and Matplotlib warns, if they can't write to their folders."""
    usual = {
        "NUMBA_CACHE_DIR": [user_cache_path("numba")],
        "MPLCONFIGDIR": [user_cache_path("matplotlib"), user_config_path("matplotlib")],
        "CELLTYPIST_FOLDER": [Path(os.environ.get("HOME", "/"), ".celltypist")],
    }
    variables = {}
    for variable, folders in usual.items():
        chosen = os.environ.get(variable)
        if not all(map(can_write, [Path(chosen)] if chosen else folders)):
            with suppress(OSError):  # with nowhere to write, `--help` must still work
                variables[variable] = str(_temporary_cache() / variable.lower())
    return variables


def redirect_library_caches() -> None:
    """For a process of our own, before its imports. The library leaves its caller's alone."""
    if _USERS_CACHE_HOME in os.environ:
        os.environ["XDG_CACHE_HOME"] = os.environ.pop(_USERS_CACHE_HOME)
    os.environ.update(library_cache_variables())


def _temporary_cache() -> Path:
    """The same folder on every call. Compiled code is loaded from it, so it must be ours alone."""
    folder = Path(tempfile.gettempdir(), f"annobench-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(
            f"the cache is read-only, and others can use {folder}, which would stand in for it. "
            "Set XDG_CACHE_HOME or TMPDIR to a folder of your own."
        )
    return folder
