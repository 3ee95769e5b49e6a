"""The versions of the Python packages that some code runs on."""

import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from annobench.support.naming import digest


def python_versions(distributions: Iterable[str]) -> dict[str, str | None]:
    """None means not installed."""
    return {name: _version(name) for name in sorted(distributions)}


def distributions_of(modules: Iterable[str]) -> set[str]:
    return {name for module in modules for name in _providers().get(module, [])}


def software_digest(distributions: Iterable[str]) -> str:
    """Of Python, these packages, and all that they need in turn."""
    found, pending = set[str](), [*map(canonicalize_name, distributions)]
    while pending:
        # annobench's own code is known by content, and needs far more than any one part of it.
        if (name := pending.pop()) not in found and name != "annobench":
            found.add(name)
            pending += map(canonicalize_name, _requirements(name))
    return digest(platform.python_version(), python_versions(found))


@cache
def _metadata(distribution: str) -> metadata.PackageMetadata | None:
    try:
        return metadata.metadata(distribution)
    except metadata.PackageNotFoundError:
        return None


def _version(distribution: str) -> str | None:
    return about["Version"] if (about := _metadata(distribution)) else None


@cache
def _requirements(distribution: str) -> list[str]:
    about = _metadata(distribution)
    lines = (about.get_all("Requires-Dist") if about else None) or []
    needed = [Requirement(line) for line in lines if "extra ==" not in line]
    return [one.name for one in needed if not one.marker or one.marker.evaluate({"extra": ""})]


_providers = cache(metadata.packages_distributions)
