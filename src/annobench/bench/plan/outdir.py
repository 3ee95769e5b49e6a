"""The output folder: nobody else's files in it are replaced, and one run uses it at a time."""

import shutil
from pathlib import Path

from filelock import FileLock, Timeout

from annobench.errors import InputError
from annobench.support.files import SCRATCH_PREFIX

_REPLACED = ("report.html", "study.json", "tables/*.csv", "figures/*")
_FOLDERS = ("predictions", "work", "tables", "figures")


def outdir_problems(outdir: Path) -> list[str]:
    if outdir.exists() and not outdir.is_dir():
        return [f"outdir: {outdir} is a file; choose a folder"]
    manifest = outdir / "study.json"
    if any((outdir / name).is_dir() for name in (".receipts", "work/tasks")) or (
        manifest.is_file() and b'"file_hashes"' in manifest.read_bytes()
    ):
        return []
    theirs = [path for pattern in _REPLACED for path in sorted(outdir.glob(pattern))]
    return [
        f"outdir: {path} is not from annobench, and a run could replace files there; "
        "choose another outdir"
        for path in theirs[:1]
    ]


def claim(outdir: Path) -> FileLock:
    """Locks the folder, and clears what a killed run left half written.

    Unlike Snakemake's own lock, this one ends with its process, so it is never stale.
    """
    outdir.mkdir(parents=True, exist_ok=True)
    lock = FileLock(outdir / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is using {outdir}: wait, or choose another outdir") from None
    for folder in _FOLDERS:
        for path in [*(outdir / folder).rglob(f"{SCRATCH_PREFIX}*")][::-1]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return lock
