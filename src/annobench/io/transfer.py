"""One download, which goes on from where it broke, in this run or a later one."""

import glob
import time
from collections.abc import Callable
from pathlib import Path

import httpx2
from tqdm import tqdm

from annobench.support.files import is_disk_full
from annobench.support.naming import digest

ATTEMPTS = 3  # in a row that get no further
RETRY_WAIT_S = 2


def transfer(
    client: httpx2.Client, url: str, target: Path, check: Callable[[Path], None], checksum: str
) -> None:
    """Save `url` as `target`, unless `check` raises OSError. The caller holds the file's lock."""
    failures = furthest = 0
    while True:
        begun = _begun(target)
        try:
            whole = _receive(client, url, target, begun, checksum)
            if whole:
                check(whole)
                whole.replace(target)
                return
        except httpx2.HTTPError as error:
            status = error.response.status_code if isinstance(error, httpx2.HTTPStatusError) else 0
            reached = part.stat().st_size if (part := _begun(target)) else 0
            failures, furthest = 1 if reached > furthest else failures + 1, max(reached, furthest)
            if failures == ATTEMPTS or (0 < status < 500 and status != 429):
                cause = f"answered {status}" if status else f"failed ({error})"
                raise OSError(f"{httpx2.URL(url).host} {cause}") from error  # no password in it
            time.sleep(RETRY_WAIT_S * failures)
        except OSError as error:
            if part := _begun(target):
                part.unlink()
            if not begun or is_disk_full(error):  # else the earlier part may have been at fault
                raise


def _begun(target: Path) -> Path | None:
    return next(target.parent.glob(f".{glob.escape(target.name)}.*.part"), None)


def _receive(
    client: httpx2.Client, url: str, target: Path, begun: Path | None, checksum: str
) -> Path | None:
    """The whole file, or None if what was begun can't be continued and has been dropped."""
    start = begun.stat().st_size if begun else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with client.stream("GET", url, headers=headers) as response:
        if not (start and response.status_code == 416):
            response.raise_for_status()
        # A part is named for its version, so that the halves of two versions are never joined.
        stamp = response.headers.get("ETag") or response.headers.get("Last-Modified")
        part = target.with_name(f".{target.name}.{digest(checksum or [url, stamp])}.part")
        continues = response.headers.get("Content-Range", "").startswith(f"bytes {start}-")
        if begun and not (continues and part == begun and (checksum or stamp)):
            begun.unlink()
            if response.status_code != 200:
                return None
        size = int(response.headers.get("Content-Length", 0))
        with (
            part.open("ab") as file,
            tqdm.wrapattr(file, "write", size, desc=target.name, disable=None) as shown,
        ):
            for chunk in response.iter_raw():
                shown.write(chunk)
    return part
