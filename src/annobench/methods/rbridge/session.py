"""The embedded R: starting it, loading code, and calling functions.

R starts once in a process, and stays usable in children forked afterwards. Only the main thread
may call it.
"""

import atexit
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from annobench.errors import InputError, NotApplicableError, NotInstalledError
from annobench.methods.rbridge.packages import library_setting

RObject: TypeAlias = Any

BRIDGE = Path(__file__).with_suffix(".R")


class RError(RuntimeError):
    """An error raised in R, with R's message."""


@cache
def start() -> ModuleType:
    """Start R if it is not running, and return rpy2's low-level interface."""
    if shutil.which("Rscript") is None:
        raise NotInstalledError("R is not on PATH; install R, or run `make setup`")
    before = {name: os.environ.get(name) for name in ("R_PROFILE_USER", "LD_LIBRARY_PATH")}
    # rpy2 parses the output of several Rscript calls, which a user's .Rprofile could garble.
    os.environ["R_PROFILE_USER"] = os.devnull
    os.environ.update(library_setting())
    try:
        rinterface = _start_rpy2()
    finally:
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})
    _write_console(str)
    atexit.register(_remove_scratch, rinterface.baseenv["tempdir"]()[0], os.getpid())
    return rinterface


def _start_rpy2() -> ModuleType:
    try:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import embedded
    except ImportError as error:
        raise NotInstalledError(
            f"rpy2 can't be loaded ({error}); run `make setup`, or see docs/installing.md"
        ) from error
    if not embedded.isinitialized():
        embedded.set_initoptions(("annobench", "--quiet", "--no-save", "--no-restore"))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Environment variable .* redefined by R")
            rinterface.initr(interactive=False)
    return rinterface


def _remove_scratch(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # forked children share the folder
        shutil.rmtree(folder, ignore_errors=True)


def _write_console(reword: Callable[[str], str]) -> None:
    from rpy2.rinterface_lib import callbacks

    def write(text: str) -> None:
        print(reword(text), end="", file=sys.stderr, flush=True)

    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = write


@cache
def _bridge() -> RObject:
    base = start().baseenv
    functions = base["new.env"](parent=base)
    base["sys.source"](str(BRIDGE), functions)
    return functions


def call(function: str | RObject, *arguments: RObject, reword: Callable[[str], str] = str) -> Any:
    """Call an R function, or the one of that name in session.R.

    Whatever R prints, and the message of its error, goes through `reword`.
    """
    base, bridge = start().baseenv, _bridge()
    target = bridge[function] if isinstance(function, str) else function
    request = base["new.env"]()
    request["call"] = base["list"](target, *arguments)
    _write_console(reword)
    try:
        (status,), value = bridge["attempt"](request)
    finally:
        _write_console(str)
    if status == "ok":
        return value
    kinds = {"not_applicable": NotApplicableError, "not_installed": NotInstalledError}
    raise kinds.get(status, RError)(reword(value[0]))


def load_function(path: Path, name: str, packages: Iterable[str] = ()) -> RObject:
    """Load the packages, run the file in an environment of its own, and pick one function."""
    try:
        code = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"can't read {path} as UTF-8 text: {error}") from error
    for package in ("Matrix", *packages):
        call("load_package", package)
    function = call("define_function", code, str(path.absolute()), name)
    if function is start().NULL:
        raise InputError(f"{path} defines no function {name!r}")
    return function
