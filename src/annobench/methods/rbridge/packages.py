"""Which R packages are installed, found without starting R in this process."""

import shutil
import subprocess
from collections.abc import Iterable

# One line for R and one for each name on standard input, empty if there is no such package.
_PRINT_VERSIONS = """\
version_of <- function(name) {
  about <- if (nzchar(name)) file.path(find.package(name, quiet = TRUE), "DESCRIPTION") else ""
  if (isTRUE(file.exists(about))) read.dcf(about, "Version")[1] else ""
}
writeLines(c("", format(getRversion()), vapply(readLines(file("stdin")), version_of, "")))"""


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
        capture_output=True,
        text=True,
    )
    if finished.returncode != 0:  # an R that can't start is as good as none
        return dict.fromkeys(keys)
    versions = finished.stdout.splitlines()[-len(keys) :]  # a site's profile may print first
    return {key: version or None for key, version in zip(keys, versions, strict=True)}
