"""Finds the code behind a method or a stage without running it, so that a change is noticed."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from annobench.naming import digest
from annobench.project import PACKAGE

# Config sections reach jobs as values, which are hashed themselves.
_SHAPES_NO_RESULT = [
    PACKAGE / name
    for name in ("config", "caches.py", "errors.py", "files.py", "lifetime.py", "limits.py")
]
_R_PACKAGE = re.compile(r"""(?:library|require|requireNamespace)\(["']?([\w.]+)|([\w.]+)::""")
_DATA_FILE = re.compile(r'"([\w./-]+\.(?:R|yaml|csv|tsv|html|jinja|j2|css|js))"')
_R_SOURCE = re.compile(r"""["']([^"'\n]+\.[Rr])["']""")


@dataclass
class Code:
    files: set[Path] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)  # top-level imports of other packages
    r_packages: set[str] = field(default_factory=set)

    @property
    def digest(self) -> str:
        return digest(sorted(_file_digest(path) for path in self.files))


def module_file(name: str, roots: list[str] | None = None) -> Path | None:
    """A module's source, found without importing it or its parents."""
    search: list[str] | None = roots or [str(PACKAGE.parent), str(Path.cwd()), *sys.path]
    origin = None
    for part in name.split("."):
        if not search or (spec := PathFinder.find_spec(part, search)) is None:
            return None
        origin = spec.origin
        search = None if origin and not origin.endswith("__init__.py") else _below(search, part)
    return Path(origin) if origin and origin.endswith(".py") else None


def _below(folders: list[str], name: str) -> list[str]:
    return [str(Path(folder, name)) for folder in folders if Path(folder, name).is_dir()]


def code_behind(*entries: Path) -> Code:
    """These files, and all that they import or source of annobench and of their own folders."""
    code, pending = Code(), list(entries)
    own = [str(entry.parent) for entry in entries if not entry.is_relative_to(PACKAGE)]
    while pending:
        path = pending.pop().resolve()
        if path in code.files or any(map(path.is_relative_to, _SHAPES_NO_RESULT)):
            continue
        code.files.add(path)
        if path.suffix == ".py":
            pending += _companions(path)
            for name in _imports(path):
                top = name.partition(".")[0]
                roots = [str(PACKAGE.parent)] if top == "annobench" else [str(path.parent), *own]
                if found := module_file(name, roots):
                    pending.append(found)
                elif top != "annobench":
                    code.modules.add(top)
        elif path.suffix == ".html":
            pending += _companions(path)
        elif path.suffix.upper() == ".R":
            text = path.read_text(errors="replace")
            code.r_packages |= {one or other for one, other in _R_PACKAGE.findall(text)}
            for name in _R_SOURCE.findall(text):
                pending += [file for file in (path.parent / name, Path(name)) if file.is_file()]
    return code


def _companions(module: Path) -> list[Path]:
    """The R code, templates and tables that one of our own files names."""
    if not module.is_relative_to(PACKAGE):
        return []
    named = [module.parent / name for name in _DATA_FILE.findall(module.read_text("utf-8"))]
    return [path for path in (module.with_suffix(".R"), *named) if path.is_file()]


def stage_digest(*modules: str) -> str:
    """Of annobench's own modules, with all that they import."""
    return code_behind(*filter(None, map(module_file, modules))).digest


@cache
def _file_digest(path: Path) -> str:
    return digest(path.read_bytes().hex())


@cache
def _imports(path: Path) -> list[str]:
    try:
        return list(_imported_names(ast.parse(path.read_bytes())))
    except SyntaxError:
        return []  # loading the method reports it, as a row


def _imported_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = [node.module] if node.module else []
            yield from parents
            yield from (".".join([*parents, alias.name]) for alias in node.names)
