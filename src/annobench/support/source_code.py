"""Finds the code behind a method or a stage without running it, so that a change is noticed."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from annobench.project import PACKAGE
from annobench.support.naming import digest

_SHAPES_NO_RESULT = {
    PACKAGE / "errors.py",
    *(
        PACKAGE / "support" / f"{name}.py"
        for name in ("caches", "files", "lifetime", "limits", "pip_settings", "programs")
    ),
}
_R_PACKAGE = re.compile(r"""(?:library|require|requireNamespace)\(["']?([\w.]+)|([\w.]+)::""")
_DATA_FILE = re.compile(r"[\w./-]+\.(?:R|py|yaml|json|csv|tsv|txt|html|css|js)(?:\.gz)?")
SCRIPTS = (".py", ".r", ".sh")
_WORD = re.compile(r"[\w./-]+\.\w+")  # a shell needs no quotes around a file's name
_QUOTED = re.compile(r"""["']([^"'\n]{1,250})["']""")


@dataclass
class Code:
    files: set[Path] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)  # top-level imports of other packages
    r_packages: set[str] = field(default_factory=set)

    @property
    def digest(self) -> str:
        return digest(sorted(_read(path).meaning for path in self.files))

    @property
    def hashes(self) -> dict[str, str]:
        """Each file's SHA-256, by which a job can tell that it runs the code that was planned."""
        return {str(path): _read(path).sha256 for path in self.files}

    @property
    def quoted(self) -> set[str]:
        """The pieces of text in the user's files. Some may name a file that the code reads."""
        return {text for path in self.files if not _is_ours(path) for text in _read(path).quoted}


@dataclass(frozen=True)
class _File:
    sha256: str
    meaning: str  # a digest that, for our own modules, leaves out comments and layout
    imports: Sequence[str]
    quoted: Sequence[str]
    r_packages: Sequence[str]


def module_file(name: str, roots: Sequence[str] | None = None) -> Path | None:
    """A module's source, found without importing it or its parents."""
    search: list[str] | None = [*(roots or [str(PACKAGE.parent), str(Path.cwd()), *sys.path])]
    origin = None
    for part in name.split("."):
        if not search or (spec := PathFinder.find_spec(part, search)) is None:
            return None
        origin = spec.origin
        search = None if origin and not origin.endswith("__init__.py") else _below(search, part)
    return Path(origin) if origin and origin.endswith(".py") else None


def _below(folders: list[str], name: str) -> list[str]:
    return [str(Path(folder, name)) for folder in folders if Path(folder, name).is_dir()]


@cache
def _our_module(name: str) -> Path | None:
    stem = PACKAGE.joinpath(*name.split(".")[1:])
    return next(filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))), None)


def code_behind(*entries: Path) -> Code:
    """These files, and all that they import or source of annobench and of their own folders."""
    code, pending = Code(), [entry.resolve() for entry in entries]
    own = [*(str(entry.parent) for entry in pending if not _is_ours(entry)), str(Path.cwd())]
    while pending:
        path = pending.pop()
        if path in code.files or path in _SHAPES_NO_RESULT:
            continue
        code.files.add(path)
        file = _read(path)
        code.r_packages.update(file.r_packages)
        pending += _companions(path, file)
        for name in file.imports:
            top = name.partition(".")[0]
            if top == "annobench":
                pending += filter(None, [_our_module(name)])
            elif not _is_ours(path) and (found := module_file(name, [str(path.parent), *own])):
                pending.append(found.resolve())
            else:
                code.modules.add(top)
    return code


def _companions(path: Path, file: _File) -> Iterator[Path]:
    """The scripts that R or a shell may run, and the templates and tables that our files name."""
    if path.suffix.lower() in (".r", ".sh"):
        names = [name for name in file.quoted if name.lower().endswith(SCRIPTS)]
        named = [folder / name for name in names for folder in (path.parent, Path.cwd())]
    elif _is_ours(path) and path.suffix in (".py", ".html"):
        names = [name for name in file.quoted if _DATA_FILE.fullmatch(name)]
        named = [path.with_suffix(".R"), *(path.parent / name for name in names)]
    else:
        return
    yield from (one.resolve() for one in named if one.is_file())


def our_code(*modules: str, folders: Sequence[Path] = ()) -> Code:
    """Of annobench's own modules, and of the folders whose files are found by looking."""
    found = [path for folder in folders for path in folder.rglob("*.*") if path.is_file()]
    return code_behind(
        *filter(None, map(_our_module, modules)),
        *(path for path in found if _DATA_FILE.fullmatch(path.name)),
    )


def _is_ours(path: Path) -> bool:
    return str(path).startswith(f"{PACKAGE}/")


def _read(path: Path) -> _File:
    status = path.stat()
    return _parse(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _parse(path: Path, *_state: int) -> _File:
    content = path.read_bytes()
    sha256 = hashlib.sha256(content).hexdigest()
    if path.suffix != ".py":
        text = content.decode(errors="replace")
        packages = _R_PACKAGE.findall(text) if path.suffix.upper() == ".R" else []
        quoted = _QUOTED.findall(text) + (_WORD.findall(text) if path.suffix == ".sh" else [])
        return _File(sha256, sha256, [], quoted, [*map("".join, packages)])
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError):
        return _File(sha256, sha256, [], [], [])  # loading the method reports it, as a row
    nodes = list(ast.walk(tree))
    quoted = [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    meaning = digest(ast.dump(tree, annotate_fields=False)) if _is_ours(path) else sha256
    return _File(sha256, meaning, list(_imported_names(nodes)), quoted, [])


def _imported_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = [node.module] if node.module else []
            yield from parents
            yield from (".".join([*parents, alias.name]) for alias in node.names)
