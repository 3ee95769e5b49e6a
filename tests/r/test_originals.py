"""`make originals`, against a repository of toy packages on loopback."""

import os
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from r_packages import require_r

from annobench.project import ROOT

# Each toy package's R code, and what it imports. SCINA is only a name here.
TOYS = {
    "toybroken": ("this is ( no R", ""),
    "toyhelper": ("one <- 1", ""),
    "SCINA": ("two <- 2", "toyhelper"),
    "toyelsewhere": ("three <- 3", ""),
}
TABLE = """package\tversion_checked\tpublished\tneeded_by
toybroken\t1.0\tCRAN\t
toyabsent\t1.0\tBioconductor\t
SCINA\t1.0\tCRAN\tscina-r
toyelsewhere\t1.0\tGitHub someone/toyelsewhere\t
"""


@pytest.fixture
def repository(tmp_path):
    contrib = tmp_path / "repository/src/contrib"
    contrib.mkdir(parents=True)
    index = []
    for name, (code, imports) in TOYS.items():
        about = f"Package: {name}\nVersion: 1.0\n" + (f"Imports: {imports}\n" if imports else "")
        folder = tmp_path / name
        (folder / "R").mkdir(parents=True)
        (folder / "R/code.R").write_text(code)
        (folder / "NAMESPACE").touch()
        (folder / "DESCRIPTION").write_text(about)
        with tarfile.open(contrib / f"{name}_1.0.tar.gz", "w:gz") as archive:
            archive.add(folder, name)
        index.append(about)
    (contrib / "PACKAGES").write_text("\n".join(index))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_goes_on_past_a_failure_and_says_what_works(tmp_path, repository):
    require_r()
    library, table, empty = tmp_path / "my library", tmp_path / "packages.tsv", tmp_path / "empty"
    empty.touch()
    # R sees its own packages alone, so a SCINA that this machine has is out of sight.
    hidden = dict.fromkeys(["R_LIBS", "R_LIBS_SITE", "R_LIBS_USER"], str(tmp_path / "none"))
    hidden |= dict.fromkeys(["R_ENVIRON", "R_ENVIRON_USER", "R_PROFILE_USER"], str(empty))
    environment = os.environ | hidden | {"ANNOBENCH_R_LIBRARY": str(library), "no_proxy": "*"}

    def originals(rows):
        table.write_text("".join(rows))
        words = [sys.executable, "-m", "annobench.methods.rbridge.originals", table, repository]
        return subprocess.run(words, env=environment, capture_output=True, text=True)

    rows = TABLE.splitlines(keepends=True)
    first = originals(rows)
    assert (first.returncode, first.stderr) == (1, "Could not install: toybroken, toyabsent.\n")
    assert {path.name for path in library.glob("[!.]*")} == {"SCINA", "toyhelper"}
    assert "These now work: scina-defaults-r, scina-r." in first.stdout
    assert "Not cp-r: needs EpiDISH" in first.stdout
    assert "toyelsewhere: only on GitHub" in first.stdout
    assert "unexpected symbol" in (library / ".logs/toybroken.log").read_text()

    second = originals([rows[0], rows[3]])
    assert second.returncode == 0
    assert "SCINA: 1.0 is installed already" in second.stdout


@pytest.mark.parametrize(
    ("target", "runs_it"), [("originals", True), ("run", False), ("test", False)]
)
def test_only_its_own_target_runs_it(target, runs_it):
    planned = subprocess.run(
        ["make", "--dry-run", target], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert ("rbridge.originals" in planned.stdout) == runs_it
