"""`--out` replaces only a file that annobench wrote, and that nobody has edited since."""

from contextlib import suppress
from pathlib import Path

from annobench.errors import InputError
from annobench.support.caches import cache_folder, can_write
from annobench.support.hashes import content_hash


def check_replaceable(out: Path, cache: Path, option: str = "--out") -> None:
    if not can_write(out.parent):
        raise InputError(f"{option}: the folder {out.parent} can't be written to")
    if out.is_dir():
        raise InputError(f"{option} {out} is a folder; name a file")
    if out.exists() and out.stat().st_size and not _receipt(out, cache).exists():
        raise InputError(
            f"{option} {out} exists, and is not an unedited result of annobench; "
            "delete it or choose another name"
        )


def remember_as_ours(out: Path, cache: Path) -> None:
    with suppress(OSError):  # without a cache, the file is merely never replaced
        _receipt(out, cache).touch()


def _receipt(out: Path, cache: Path) -> Path:
    return cache_folder(cache, "written") / content_hash(out, cache)
