"""Hashes of users' files, remembered so that a large file is read once for each edit."""

import hashlib
import re
from pathlib import Path

from annobench.caches import cache_folder
from annobench.files import atomic
from annobench.naming import digest

_SHA256 = re.compile(rb"[0-9a-f]{64}")


def content_hash(path: Path, cache: Path) -> str:
    """SHA-256 of a file, or a digest of those in a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return digest({str(file.relative_to(path)): content_hash(file, cache) for file in files})
    status = path.stat()
    # The change time moves even where an editor restores the modification time.
    state = digest(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    memo = cache_folder(cache, "hashes") / state
    if not memo.is_file() or not _SHA256.fullmatch(memo.read_bytes()):
        with path.open("rb") as stream, atomic(memo) as partial:
            partial.write_text(hashlib.file_digest(stream, "sha256").hexdigest())
    return memo.read_text()
