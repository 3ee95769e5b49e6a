"""`make originals`: installs the released R tools into annobench's own R library."""

import csv
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

from annobench.methods.installed import GET_R, inspect_methods
from annobench.methods.rbridge.packages import own_library, r_versions
from annobench.methods.record import built_in_methods

SCRIPT = Path(__file__).with_suffix(".R")


def install_originals(table: Path, repositories: list[str]) -> list[str]:
    """Installs each package of the table that is missing. Gives the names of those that failed."""
    with table.open(encoding="utf-8") as stream:
        sources = {
            row["package"]: row["published"] for row in csv.DictReader(stream, delimiter="\t")
        }
    versions = r_versions(sources)
    if not versions["R"]:
        sys.exit(f"R is not installed: {GET_R}.")
    logs = own_library() / ".logs"
    logs.mkdir(parents=True, exist_ok=True)
    failed = []
    for package, source in sources.items():
        if versions[package]:
            print(f"{package}: {versions[package]} is installed already")
        elif source.startswith("GitHub"):
            print(f"{package}: only on {source}; docs/installing.md says how to install it")
        else:
            print(f"{package}: installing from {source}", flush=True)
            log = logs / f"{package}.log"
            if not _install(package, repositories, log):
                print(f"{package}: failed; see {log}")
                failed.append(package)
    return failed


def _install(package: str, repositories: list[str], log: Path) -> bool:
    # One R for each package, so that a crash in one leaves the others.
    command = ["Rscript", str(SCRIPT), str(own_library()), package, *repositories]
    with log.open("wb") as stream:
        return not subprocess.run(command, stdout=stream, stderr=subprocess.STDOUT).returncode


def what_works() -> list[str]:
    in_r = {name: spec for name, spec in built_in_methods().items() if spec.r}
    missing = {name: one.missing for name, one in inspect_methods(in_r).items()}
    missing["the simulator Splatter"] = (
        "" if r_versions(["splatter"])["splatter"] else "needs splatter"
    )
    working = sorted(name for name, reason in missing.items() if not reason)
    return [
        f"These now work: {', '.join(working) or 'none'}.",
        *(f"Not {name}: {reason}" for name, reason in missing.items() if reason),
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="envs/r-packages.tsv")
    parser.add_argument("repositories", nargs="*", help="in place of CRAN and Bioconductor")
    arguments = parser.parse_args()
    failed = install_originals(arguments.table, arguments.repositories)
    print("", *what_works(), sep="\n")
    sys.exit(f"Could not install: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
