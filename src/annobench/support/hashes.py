"""Hashes of files. That of a large one is remembered, so that it is read once for each edit."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from annobench.support.caches import cache_folder
from annobench.support.files import atomic
from annobench.support.naming import digest

LISTING = "/*"  # after a folder's name: only what its files are called matters
_SHA256 = re.compile(rb"[0-9a-f]{64}")
_LARGE = 2**20


def content_hash(path: Path, cache: Path) -> str:
    """SHA-256 of a file, or a digest of those in a folder."""
    if path.is_dir():
        files = [one for one in path.rglob("*") if one.is_file() and one.suffix != ".pyc"]
        return digest({str(file.relative_to(path)): content_hash(file, cache) for file in files})
    status = path.stat()
    if status.st_size < _LARGE:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    # The change time moves even where an editor restores the modification time.
    state = digest(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    memo = cache_folder(cache, "hashes") / state
    if not memo.is_file() or not _SHA256.fullmatch(memo.read_bytes()):
        with path.open("rb") as stream, atomic(memo) as partial:
            partial.write_text(hashlib.file_digest(stream, "sha256").hexdigest())
    return memo.read_text()


def file_state(name: str, cache: Path) -> str | None:
    """A hash, or None if there is nothing of that name to read."""
    with suppress(OSError, ValueError):
        if name.endswith(LISTING):
            names = {path.name for path in Path(name.removesuffix(LISTING)).iterdir()}
            return digest(sorted(names - {"__pycache__"}))
        if Path(name).is_file() or Path(name).is_dir():
            return content_hash(Path(name), cache)
    return None


def from_here(file: str | Path) -> str:
    """Relative where it can be, so that a project's folder can move."""
    path = Path(file).absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
