"""Getting the catalogue's files into the cache, and members out of archives."""

import gzip
import hashlib
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import IO

from filelock import FileLock

from annobench.config.datasets import Source
from annobench.data.unreadable import reading
from annobench.errors import InputError
from annobench.files import DISK_FULL, SCRATCH_PREFIX, atomic, is_disk_full
from annobench.lifetime import die_with_parent

ATTEMPTS = 3
RETRY_WAIT_S = 2
TIMEOUT_S = 60


class UnavailableError(InputError):
    """A public file can't be had. The message has its address, and where to put it by hand."""


def fetch(source: Source, cache: Path) -> Path:
    """The file in the cache, downloaded first if it is missing or fails its checksum."""
    path = cache / "downloads" / source.file
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        for cut_off in path.parent.glob(f"{SCRATCH_PREFIX}*"):
            if cut_off.name.split("-", 2)[-1] == path.name:
                cut_off.unlink()
        if path.exists() and _is_intact(path, source):
            return path
        failures = ["the copy in the cache has the wrong checksum"] if path.exists() else []
        for address in [source.package] if source.package else source.urls:
            try:
                with atomic(path) as partial:
                    (_from_index if source.package else _from_web)(address, source, partial)
                    if not _is_intact(partial, source):
                        raise OSError("what arrived has the wrong checksum")
                return path
            except (OSError, EOFError) as error:
                if is_disk_full(error):
                    raise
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


def _from_index(package: str, source: Source, target: Path) -> None:
    script = Path(__file__).with_name("pip_fetch.py")
    command = [sys.executable, "-P", str(script), package, source.file, str(target)]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=die_with_parent)
    if result.returncode:
        if result.returncode in DISK_FULL:
            raise OSError(result.returncode, "the disk is full")
        raise OSError(result.stderr.strip().rpartition("\n")[2])


def _from_web(url: str, source: Source, target: Path) -> None:
    import pooch

    download = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_S)
    for attempt in range(1, ATTEMPTS + 1):
        try:
            download(url, str(target), None)
            break
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", 500)
            if attempt == ATTEMPTS or is_disk_full(error) or (status < 500 and status != 429):
                raise
            time.sleep(RETRY_WAIT_S * attempt)
    # Portals answer with a sign-in page, which must not stay in the cache as if it were data.
    with target.open("rb") as file:
        start = file.read(256).lstrip().lower()
    if not start or start.startswith((b"<!doctype", b"<html")):
        raise OSError(f"{url} answered with a web page or with nothing")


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
