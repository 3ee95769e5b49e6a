"""The workflow from a wheel, as a module of another, and under Snakemake's own tools."""

import json
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions

import pandas as pd
from commands import BIN, command, config_file, path_without_r, succeeds
from toy import toy_config

from annobench.project import PACKAGE, ROOT, SNAKEFILE
from annobench.support.source_code import code_behind


def test_the_wheel_runs_the_smoke_study_in_an_empty_folder_without_r(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    uv = [sys.executable, "-P", PACKAGE / "support/pip_settings.py"]
    subprocess.run([*uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    for pattern in ("*.R", "*.yaml", "*.html", "*.css", "*.js"):
        assert {str(path.relative_to(PACKAGE.parent)) for path in PACKAGE.rglob(pattern)} <= packed
    assert "annobench/bundled/workflow/profiles/slurm/config.yaml" in packed

    scripts = tmp_path / "env" / "bin"
    venv.create(scripts.parent, symlinks=True)
    subprocess.run(
        [*pip, "--python", scripts / "python", "install", "--no-deps", wheel], check=True
    )
    # Lends the dependencies. The checkout stays out: Python reads no .pth file in a lent folder.
    (site,) = scripts.parent.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    folder, alone = tmp_path / "empty", {"PATH": path_without_r(scripts), "PYTHONPATH": ""}
    folder.mkdir()
    where = "import annobench; print(annobench.__file__)"
    assert succeeds(folder, scripts / "python", "-c", where, **alone).startswith(str(site))

    words = ["run", "--cores", "2", "--configfile", "config/smoke.yaml"]
    assert "R is not installed" in succeeds(folder, scripts / "annobench", *words, **alone)
    scores = pd.read_csv(folder / "results/smoke/tables/scores.csv")
    assert set(scores.query("status != 'ok'")["method"]) == {"seurat-r", "singler-r"}
    assert (folder / "results/smoke/report.html").is_file()
    assert "Nothing to be done" in succeeds(folder, scripts / "annobench", *words, **alone)
    default = succeeds(folder, scripts / "annobench", "run", "--cores", "2", "--dry-run", **alone)
    assert "baron-human" in default


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = [*project["dependencies"], *extras["r"], *extras["cellassign"]]
    listed += ["zarr"]  # it comes with anndata
    declared = {re.match(r"[\w-]+", entry)[0] for entry in listed}
    providers = packages_distributions()
    # The rivals run in environments of their own.
    sources = [path for path in PACKAGE.rglob("*.py") if "rivals" not in path.parts]
    imported = code_behind(*sources).modules & providers.keys()
    assert "pandas" in imported
    for module in imported:
        assert {name.lower().replace("_", "-") for name in providers[module]} & declared, module


def test_as_a_module_and_with_snakemakes_report(tmp_path):
    page = (ROOT / "docs" / "installing.md").read_text()
    (tmp_path / "Snakefile").write_text(re.search(r"# Snakefile\n(.*?)```", page, re.DOTALL)[1])
    config = toy_config(tmp_path, outdir="results/benchmark")
    (tmp_path / "config.yaml").write_text(json.dumps({"benchmark": config, "samples": ["theirs"]}))
    succeeds(tmp_path, "snakemake", "--cores", "2")
    assert "majority" in (tmp_path / "results/benchmark/report.html").read_text()

    own = ["annobench", "run", *config_file(tmp_path, config), "--report", "snakemake.zip"]
    succeeds(tmp_path, *own)
    names = zipfile.ZipFile(tmp_path / "snakemake.zip").namelist()
    assert sum(name.endswith(("/scores.csv", "/report.html")) for name in names) == 3


def test_snakemakes_lints_are_the_ones_that_the_docs_explain(tmp_path):
    words = [BIN / "snakemake", "--snakefile", SNAKEFILE, "--lint", "text"]
    lints = set(re.findall(r"^ +\* (.+):$", command(tmp_path, *words).stdout, re.MULTILINE))
    page = (ROOT / "docs" / "architecture.md").read_text()
    assert lints == set(re.findall(r'^- "(.+?)":', page, re.MULTILINE))
