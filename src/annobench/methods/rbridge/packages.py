"""Which R packages are installed, found without starting R in this process."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# One line for R and one for each name on standard input, empty if there is no such package.
_PRINT_VERSIONS = """\
version_of <- function(name) {
  about <- if (nzchar(name)) file.path(find.package(name, quiet = TRUE), "DESCRIPTION") else ""
  if (isTRUE(file.exists(about))) read.dcf(about, "Version")[1] else ""
}
writeLines(c("", format(getRversion()), vapply(readLines(file("stdin")), version_of, "")))"""


def own_library() -> Path:
    """Where `make originals` installs: inside the Python environment, unless told otherwise."""
    return Path(os.environ.get("ANNOBENCH_R_LIBRARY") or Path(sys.prefix) / "r-library")


def library_setting() -> dict[str, str]:
    """The environment variable with which R finds that library, after any that the user names."""
    if not own_library().is_dir():
        return {}
    paths = [os.environ.get("R_LIBS"), str(own_library())]
    return {"R_LIBS": os.pathsep.join(filter(None, paths))}


def r_versions(names: Iterable[str]) -> dict[str, str | None]:
    """The version of each package, and of R itself under "R". None means not installed."""
    packages = [name for name in dict.fromkeys(names) if name != "R"]
    keys = ["R", *packages]
    rscript = shutil.which("Rscript")
    if rscript is None:
        return dict.fromkeys(keys)
    finished = subprocess.run(
        [rscript, "--no-init-file", "--default-packages=NULL", "-e", _PRINT_VERSIONS],
        input="".join(f"{name}\n" for name in packages),
        env=os.environ | library_setting(),
        capture_output=True,
        text=True,
    )
    if finished.returncode != 0:  # an R that can't start is as good as none
        return dict.fromkeys(keys)
    versions = finished.stdout.splitlines()[-len(keys) :]  # a site's profile may print first
    return {key: version or None for key, version in zip(keys, versions, strict=True)}


@cache
def usable_version(package: str) -> str | None:
    """None also where Python can't call R, as after a plain `pip install`, which has no rpy2."""
    version = r_versions([package])[package]
    return version if version and _starts_from_python() else None


@cache
def _starts_from_python() -> bool:
    program = "from annobench.methods.rbridge.session import start; start()"
    return not subprocess.run([sys.executable, "-P", "-c", program], capture_output=True).returncode
