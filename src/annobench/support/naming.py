"""Stable digests, seeds and file names, made from any text."""

import hashlib
import json
import re
from typing import Any


def digest(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def seed_from(*parts: Any) -> int:
    """A seed that depends on these parts alone, and that R takes too."""
    return int(digest(*parts), 16) % (2**31 - 1)


def slug(name: str) -> str:
    """A safe file name. Two names can share one, so add a digest where that matters."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or "x"


def file_name(prefix: str, name: str) -> str:
    """Distinct for distinct names, also where a file system ignores letter case."""
    safe = slug(name).lower()
    return "-".join(filter(None, [prefix, safe, "" if safe == name else digest(name)[:6]]))
