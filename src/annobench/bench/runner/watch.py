"""Which of the user's files a run depends on: those that it was seen to use, and those it names."""

import json
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path

from annobench.bench.plan.orders import MethodOrder
from annobench.bench.runner.trace import stamp
from annobench.project import PACKAGE
from annobench.support.hashes import LISTING, file_state, from_here
from annobench.support.source_code import SCRIPTS, code_behind

Use = tuple[str, str, list[int] | None]  # how, which path, and its stamp before

CHANGED = "changed during the run"  # a state that no file has
_SYSTEM = (
    *("/proc", "/sys", "/dev", "/etc", "/bin", "/sbin", "/lib", "/lib64", "/System"),
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/share", "/usr/include"),
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "scripts")),
    str(PACKAGE),
)
_LIBRARY_CACHES = {"matplotlib", "fontconfig", "numba"}
_COMPILED = (".nbi", ".nbc", "pyvenv.cfg")


def traced(trace: Path) -> list[Use]:
    uses = []
    with suppress(FileNotFoundError):
        for line in trace.read_bytes().splitlines():
            with suppress(ValueError):
                uses.append(tuple(json.loads(line)))
    return uses


class Watch:
    def __init__(self, order: MethodOrder) -> None:
        self._order = order
        self._declared = {str(path.absolute()) for path in order.spec.files}
        ours = [order.outdir / folder for folder in ("work", "predictions", "logs")]
        ours += [order.cache / "environments", *filter(None, [order.spec.env])]
        if not Path.cwd().is_relative_to(order.cache.absolute()):
            ours.append(order.cache)
        self._unwatched = tuple(
            f"{Path(folder).absolute()}/" for folder in [*map(Path, _SYSTEM), *ours]
        )

    def named(self) -> list[Use]:
        """Taken before a run, as a use that the trace can't see would be."""
        paths = (str(Path(name).absolute()) for name in self._order.named)
        return [("named", path, stamp(path)) for path in paths]

    def states(self, uses: list[Use], scratch: Path) -> dict[str, str | None]:
        """The state of each file. One that the method writes is its own, and no input."""
        written = {path for use, path, _ in uses if use == "written"}
        states: dict[str, str | None] = {}
        for use, path, before in self._with_sources(uses):
            is_own = path in written or Path(path).is_relative_to(scratch)
            if not is_own and self._is_watched(use, path):
                name = from_here(path) + (LISTING if use == "listed" else "")
                if (after := stamp(path)) != before:
                    # Made or added to, unseen: it is a log or the like, unless it was declared.
                    has_grown = after is not None and (before is None or after[0] > before[0])
                    if use not in ("named", "passed") or not has_grown or path in self._declared:
                        states[name] = CHANGED
                elif name not in states:
                    states[name] = file_state(name, self._order.cache)
        return dict(sorted(states.items()))

    def _with_sources(self, uses: list[Use]) -> Iterator[Use]:
        for use, path, before in uses:
            if path.endswith(".pyc"):
                with suppress(ValueError):
                    source = source_from_cache(path)
                    yield use, source, stamp(source)
                continue
            yield use, path, before
            is_script = Path(path).suffix.lower() in SCRIPTS and os.access(path, os.R_OK)
            if use in ("passed", "named") and is_script and self._is_watched(use, path):
                # What a script imports or names is not seen being opened.
                code = code_behind(Path(path))
                places = (Path.cwd(), Path(path).parent)
                quoted = (place / text for text in code.quoted for place in places)
                for file in map(str, (*code.files, *filter(os.path.isfile, quoted))):
                    yield "read", file, stamp(file)

    def _is_watched(self, use: str, path: str) -> bool:
        if f"{path}/".startswith(self._unwatched) or path.endswith(_COMPILED):
            return False
        if path in self._order.sources or _LIBRARY_CACHES & set(Path(path).parts[:-1]):
            return False
        if not os.path.isdir(path):  # noqa: PTH112
            return path not in sys.path or os.path.exists(path)  # noqa: PTH110
        # Python lists its search path to import, and a folder above our output changes by itself.
        is_searched = path in sys.path or path in map(os.path.dirname, self._order.sources)
        changing = (Path.cwd(), self._order.outdir.absolute(), self._order.cache.absolute())
        return (
            use != "read"
            and not is_searched
            and not any(folder.is_relative_to(path) for folder in changing)
        )
