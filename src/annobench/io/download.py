"""Getting the catalogue's files into the cache, and members out of archives."""

import gzip
import hashlib
import shutil
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import IO

from filelock import FileLock

from annobench.errors import InputError
from annobench.io.sources import Source
from annobench.io.unreadable import reading
from annobench.support.caches import cache_folder
from annobench.support.files import is_disk_full


class UnavailableError(InputError):
    """A public file can't be had. The message has its address, and where to put it by hand."""


def fetch(source: Source, cache: Path) -> Path:
    """The file in the cache, downloaded first if it is missing or fails its checksum."""
    path = cache / "downloads" / source.file
    if path.exists() and _is_intact(path, source):  # also in a cache that is read-only
        return path
    failures = ["the copy in the cache has the wrong checksum"] if path.exists() else []
    path = cache_folder(cache, "downloads") / source.file
    with FileLock(path.with_name(f".{path.name}.lock")):
        if path.exists() and _is_intact(path, source):
            return path
        for address in [source.package] if source.package else source.urls:
            try:
                _download(address, source, path)
                return path
            except OSError as error:
                if is_disk_full(error):
                    raise OSError(error.errno, error.strerror, str(path)) from error
                failures.append(str(error))
    where = " or ".join(filter(None, [*source.urls, source.page]))
    if source.package:
        where = f"the Python package index (package {source.package})"
    reason = "; ".join(failures) or "it has no known direct address"
    raise UnavailableError(
        f"{source.file} can't be had: {reason}. Get it from {where}, and save it as "
        f"{path.absolute()} by hand."
    )


def fetch_all(sources: Iterable[Source], cache: Path) -> None:
    """Get every file, or name all those that can't be had. Nothing is downloaded in vain."""
    files = {source.file: source for source in sources}.values()
    by_hand = [source for source in files if not source.package and not source.urls]
    for batch in (by_hand, files):
        problems = []
        for source in batch:
            try:
                fetch(source, cache)
            except UnavailableError as error:
                problems.append(str(error))
        if problems:
            raise UnavailableError(" ".join(problems))


def unpack(source: Source, cache: Path, scratch: Path) -> list[Path]:
    """The source's file, or the files and folders that its `member` names, put under `scratch`."""
    paths = [fetch(source, cache)]
    for pattern in source.member:
        paths = [found for archive in paths for found in _extract(archive, pattern, scratch)]
    return paths


def _is_intact(path: Path, source: Source) -> bool:
    expected = source.sha256 or source.gunzipped_sha256
    if expected is None:
        return True
    try:
        with path.open("rb") if source.sha256 else gzip.open(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == expected
    except Exception:  # gzip fails in several ways
        return False


def _download(address: str, source: Source, target: Path) -> None:
    from annobench.io.package_index import archive_address, pip_settings, web_client
    from annobench.io.transfer import transfer

    settings = pip_settings() if source.package else {}
    with web_client(settings) as client:
        url = archive_address(client, settings, address, source.file) if source.package else address
        transfer(client, url, target, partial(_check, source=source), source.sha256 or "")


def _check(arrived: Path, source: Source) -> None:
    # Portals answer with a sign-in page, which must not stay in the cache as if it were data.
    with arrived.open("rb") as file:
        start = file.read(256).lstrip().lower()
    if not start or start.startswith((b"<!doctype", b"<html")):
        raise OSError("the answer was a web page or nothing")
    if not _is_intact(arrived, source):
        raise OSError("what arrived has the wrong checksum")


def _files_in(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if archive.suffix in (".zip", ".whl"):
        with zipfile.ZipFile(archive) as zipped:
            for name in zipped.namelist():
                if not name.endswith("/"):
                    yield name, zipped.open(name)
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content


def _extract(archive: Path, pattern: str, scratch: Path) -> list[Path]:
    """Only regular files are written, and only below a new folder."""
    folder = Path(mkdtemp(dir=scratch))
    wanted = PurePosixPath(pattern).parts
    found = set()
    with reading(archive):
        for name, content in _files_in(archive):
            parts = PurePosixPath(name).parts
            if len(parts) < len(wanted) or not all(map(fnmatchcase, parts, wanted)):
                continue
            if any(part.startswith((".", "/", "__MACOSX")) for part in parts):
                continue
            target = folder.joinpath(*parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(content, file)
            found.add(folder.joinpath(*parts[: len(wanted)]))
        if not found:
            raise InputError(f"the archive holds no {pattern!r}")
    return sorted(found)
