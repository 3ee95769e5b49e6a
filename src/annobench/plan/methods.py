"""What is installed for each method, and the fingerprint that changes when it must run again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from annobench.config.methods import MethodSpec
from annobench.naming import digest
from annobench.plan.code import Code, code_behind, module_file
from annobench.project import PACKAGE
from annobench.rbridge.packages import r_versions

GET_R = "install R, then run `make setup` or `pip install '.[r]'` in annobench's checkout"


@dataclass(frozen=True)
class Installation:
    fingerprint: str
    versions: dict[str, str | None]
    missing: str  # what is missing and how to get it; empty if the method can run


def source_file(spec: MethodSpec) -> Path | None:
    """The file named in `r`, or in `python` unless that names a module."""
    target = (spec.r or spec.python or "").rpartition(":")[0]
    return Path(target).expanduser() if spec.r or target.endswith(".py") else None


def inspect_methods(methods: Mapping[str, MethodSpec]) -> dict[str, Installation]:
    """Asks R once, for all methods together, and loads none of them."""
    code = {name: _code_of(spec) for name, spec in methods.items()}
    r_names = {
        name: {"R", *spec.r_packages, *code[name].r_packages}
        if spec.r or spec.r_packages
        else set()
        for name, spec in methods.items()
    }
    wanted = set().union(*r_names.values())
    in_r = r_versions(sorted(wanted - {"R"})) if wanted else {}
    installations = {}
    for name, spec in methods.items():
        needed = [*spec.packages, *(["rpy2"] if spec.r else [])]
        versions = python_versions({*needed, *_distributions_of(code[name].modules)})
        versions |= {package: in_r[package] for package in sorted(r_names[name])}
        fingerprint = digest(
            spec.model_dump(exclude={"citation", "install", "exempt", "python", "r", "members"}),
            (spec.r or spec.python or "").rpartition(":")[2],
            code[name].digest,
            versions,
        )
        missing = _missing(spec, versions)
        for member, found in inspect_methods(spec.members).items():
            fingerprint, versions = (
                digest(fingerprint, found.fingerprint),
                versions | found.versions,
            )
            missing = missing or (found.missing and f"its member {member}: {found.missing}")
        installations[name] = Installation(fingerprint, versions, missing)
    return installations


def python_versions(distributions: Iterable[str]) -> dict[str, str | None]:
    return {name: _version(name) for name in sorted(distributions)}


def _missing(spec: MethodSpec, versions: dict[str, str | None]) -> str:
    if spec.r and (absent := [name for name in ("R", "rpy2") if not versions[name]]):
        return f"{absent[0]} is not installed: {GET_R}"
    absent = [name for name in (*spec.packages, *spec.r_packages) if not versions[name]]
    how = f": {spec.install}" if spec.install else ""
    return f"needs {', '.join(absent)}{how}" if absent else ""


def _code_of(spec: MethodSpec) -> Code:
    module = spec.sklearn.rpartition(".")[0] if spec.sklearn else ""
    if spec.python and not source_file(spec):
        module = spec.python.rpartition(":")[0]
    top = module.partition(".")[0]
    entries = [source_file(spec)]
    found = module_file(module) if module else None
    # An installed package is known by its version; our own and the user's code, by content.
    if found and (top == "annobench" or "site-packages" not in found.parts):
        entries.append(found)
    if spec.r:
        entries.append(PACKAGE / "methods" / "r_function.py")
    if spec.sklearn:
        entries.append(PACKAGE / "methods" / "estimator.py")
    code = code_behind(*(entry for entry in entries if entry and entry.is_file()))
    code.modules |= {top} - {"", "annobench"}
    return code


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _distributions_of(modules: Iterable[str]) -> set[str]:
    return {name for module in modules for name in _providers().get(module, [])}


_providers = cache(metadata.packages_distributions)
