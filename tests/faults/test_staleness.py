"""After any run that succeeds, the results are those of a run from nothing, and no more was run.

`STEPS=40 SEQUENCES=5 pytest tests/faults/test_staleness.py` tries more edits.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir

import h5py
import pytest
from commands import BIN, OF_ONE_RUN, command, config_file, succeeds
from toy import run_stages, toy_cells

from annobench.tables import read_table

METHOD = """
from pathlib import Path
import numpy as np

SHIFT = {shift}

def annotate(reference, query, seed, name):
    with open("calls", "a") as calls:
        calls.write(name + " ")
    # Not spelt out: a file that the source names is watched for both methods.
    weights = int(Path(name + ".txt").read_text()) if name != "plain" else 0
    types = reference.obs["cell_type"].cat.categories
    return types[(query.X[:, :9].sum(axis=1).A1.astype(int) + SHIFT + weights + seed) % 3]
"""
PROGRAM = """
import sys, h5py
from pk.labels import LABEL
open("calls", "a").write("program ")
cells = len(h5py.File(sys.argv[1])["X/indptr"]) - 1
labels = [LABEL] * (cells - {shift}) + ["gamma"] * {shift}
print("label", *labels, sep="\\n", file=open(sys.argv[2], "w"))
"""
EVERY = {"plain", "weighted", "in_env", "program"}
TIMED = {"time-memory"}


class Project:
    """Each edit gives the methods that may then run again."""

    def __init__(self, folder):
        self.folder, self.number = folder, 0
        methods = {
            name: {"python": f"{name}.py:annotate", "params": {"name": name}} for name in EVERY
        }
        methods["in_env"]["env"] = sys.prefix
        methods["program"] = {"command": "python -m pk.run {query} {output}"}
        self.config = {
            "outdir": "results",
            "cache": "cache",
            "seed": 1,
            "datasets": {name: {"path": f"{name}.h5ad"} for name in ("one", "two")},
            "pairs": {"toy": {"reference": "one", "query": "two"}},
            "methods": methods,
            "experiments": {"inter": {"kind": "transfer", "reruns": 0}},
            "run": {"experiments": ["inter"], "methods": sorted(EVERY)},
        }
        toy_cells().write_h5ad(folder / "one.h5ad")
        self.edit_data(), self.edit_weights(), self.edit_method("plain"), self.edit_method()
        (folder / "pk").mkdir()
        self.edit_method("in_env"), self.edit_weights_in_env()
        self.edit_program(), self.edit_programs_helper()

    @property
    def outdir(self):
        return self.folder / self.config["outdir"]

    def next(self):
        self.number += 1
        return self.number

    def words(self, *options):
        return [
            "annobench",
            "run",
            "--cores",
            "2",
            *options,
            *config_file(self.folder, self.config),
        ]

    def edit_seed(self):
        self.config["seed"] += 1
        return EVERY

    def edit_methods_list(self):
        chosen = self.config["run"]["methods"]
        chosen.remove("majority") if "majority" in chosen else chosen.append("majority")

    def edit_data(self):
        toy_cells(seed=self.next()).write_h5ad(self.folder / "two.h5ad")
        return EVERY

    def save_data_again(self):
        cells = toy_cells()
        cells.uns["saved"] = self.next()
        cells.write_h5ad(self.folder / "one.h5ad")

    def edit_method(self, name="weighted"):
        (self.folder / f"{name}.py").write_text(METHOD.format(shift=self.next()))
        return {name}

    def edit_weights(self, name="weighted"):
        path = self.folder / f"{name}.txt"
        path.write_text(str(int(path.read_text()) + 1 if path.exists() else 0))
        return {name}

    def edit_weights_in_env(self):
        return self.edit_weights("in_env")

    def edit_program(self):
        (self.folder / "pk/run.py").write_text(PROGRAM.format(shift=self.next()))
        return {"program"}

    def edit_programs_helper(self):
        path = self.folder / "pk/labels.py"
        label = "beta" if path.exists() and "alpha" in path.read_text() else "alpha"
        path.write_text(f"LABEL = {label!r}")
        return {"program"}

    def delete_table(self):
        (self.outdir / "tables" / "types.csv").unlink()

    def delete_figure(self):
        (self.outdir / "figures" / "overview.png").unlink()

    def delete_prediction(self):
        for path in self.outdir.glob("predictions/*/*/plain/*.csv.gz"):
            path.unlink()
        return {"plain"}

    def delete_predictions_folder(self):
        shutil.rmtree(self.outdir / "predictions/inter/toy/weighted", ignore_errors=True)
        return {"weighted"}

    def delete_work(self):
        shutil.rmtree(self.outdir / "work")

    def delete_snakemake(self):
        shutil.rmtree(self.folder / ".snakemake")

    def move_outdir(self):
        self.config["outdir"] = self.outdir.rename(self.folder / f"moved{self.next()}").name

    def kill(self):
        self.edit_method()
        words = self.words()
        run = subprocess.Popen(
            [BIN / words[0], *words[1:]], cwd=self.folder, stderr=subprocess.DEVNULL
        )
        time.sleep(random.Random(self.number).uniform(3, 12))
        run.send_signal(signal.SIGKILL)
        run.wait()
        time.sleep(1)
        return {"weighted"}

    def run(self, *options):
        """Gives the methods that were called."""
        calls = self.folder / "calls"
        calls.write_text("")
        succeeds(self.folder, *self.words(*options))
        return Counter(calls.read_text().split())


EDITS = [name for name in vars(Project) if name.split("_")[0] in ("edit", "save", "delete", "move")]
STEPS, SEQUENCES = int(os.environ.get("STEPS", "3")), int(os.environ.get("SEQUENCES", "1"))


def results_of(outdir):
    found = {}
    for path in [*outdir.glob("tables/**/*.*"), *outdir.glob("figures/*")]:
        name = str(path.relative_to(outdir))
        if path.parent.name == "tables" and path.suffix == ".csv":
            timed = [*OF_ONE_RUN, "seconds", "memory_mb"]
            found[name] = read_table(path).drop(columns=timed, errors="ignore").to_csv()
        else:
            found[name] = path.stem in TIMED or path.read_bytes()
    return found


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_random_edits(tmp_path, seed):
    project, rng = Project(tmp_path), random.Random(seed)
    assert set(project.run()) == EVERY
    # Every kind of edit comes once before any comes again.
    pool = [one for _ in range(STEPS) for one in rng.sample([*EDITS, "kill"], len(EDITS) + 1)]
    for step in range(STEPS):
        edits = sorted(
            pool[6 * step : 6 * step + 6], key=lambda name: name in ("kill", "move_outdir")
        )
        touched = set().union(*(getattr(project, name)() or () for name in dict.fromkeys(edits)))
        assert set(project.run()) <= touched, edits
        succeeds(tmp_path, *project.words("--config", "outdir=fresh"))
        assert results_of(project.outdir) == results_of(tmp_path / "fresh"), edits
        page = (project.outdir / "report.html").read_text()
        assert f"<dd>{project.config['seed']}</dd>" in page
        assert ("majority" in page) == ("majority" in project.config["run"]["methods"])
        shutil.rmtree(tmp_path / "fresh")


def test_forcing_runs_again_and_a_users_own_figure_stays(tmp_path):
    project = Project(tmp_path)
    project.config["run"]["methods"] = ["plain"]
    project.run()
    (project.outdir / "figures" / "mine.png").touch()
    assert "Nothing to be done" in succeeds(tmp_path, *project.words())
    assert not project.run("--forcerun", "figures")
    assert project.run("--forcerun", "tasks", "--until", "predict") == {"plain": 1}
    assert project.run("--forceall") == {"plain": 1}
    assert (project.outdir / "figures" / "mine.png").exists()


def test_a_method_edited_during_the_run_stores_nothing_under_its_old_name(tmp_path):
    project = Project(tmp_path)
    project.config["run"]["methods"] = ["plain"]
    source = (tmp_path / "plain.py").read_text()
    (tmp_path / "plain.py").write_text(f"open(__file__, 'a').write('# edited')\n{source}")
    result = command(tmp_path, *project.words())
    assert result.returncode == 1
    assert "plain.py was changed during the run" in result.stdout
    assert not list(project.outdir.glob("predictions/**/*.json*"))


@pytest.mark.parametrize(
    ("body", "entry"),
    [
        ("Path('la' + 'bel').read_text()", {}),
        ("subprocess.check_output(['cat', 'la' + 'bel'], text=True)", {}),
        (
            "subprocess.check_output('cat l*bel', shell=True, text=True)",
            {"params": {"file": "label"}},
        ),
        ("subprocess.check_output('cat l*bel', shell=True, text=True)", {"files": ["label"]}),
    ],
)
def test_a_file_that_a_method_reads_is_watched(tmp_path, body, entry):
    project = Project(tmp_path)
    code = (
        f"import subprocess\nfrom pathlib import Path\ndef f(r, q, **_): return [{body}] * len(q)"
    )
    (tmp_path / "m.py").write_text(code)
    config = project.config | {"methods": {"m": {"python": "m.py:f"} | entry}}
    config["run"]["methods"] = ["m"]
    with chdir(tmp_path):
        for label, expected in (("alpha", 1 / 3), ("wrong", 0)):
            (tmp_path / "label").write_text(label)
            assert run_stages(config)["scores"]["accuracy"].item() == pytest.approx(expected)


READS_LABEL = "import h5py\nLABEL = h5py.File('la' + 'bel').attrs['label']\n"
WRITES_LABELS = "import sys\nopen(sys.argv[1], 'w').write('label\\n' + f'{LABEL}\\n' * 120)"


@pytest.mark.parametrize(
    "entry",
    [
        {"python": "m.py:f"},
        {"python": "m.py:f", "env": sys.prefix},
        {"command": "python -m pk {output}"},
        {"command": "sh run.sh {output}", "env": sys.prefix},
    ],
)
def test_an_hdf5_file_is_watched_in_any_python_that_a_method_starts(tmp_path, entry):
    config = Project(tmp_path).config | {"methods": {"m": entry | {"random": False}}}
    config["run"]["methods"] = ["m"]
    (tmp_path / "m.py").write_text(f"{READS_LABEL}def f(r, q): return [LABEL] * len(q)")
    (tmp_path / "pk/__main__.py").write_text(READS_LABEL + WRITES_LABELS)
    (tmp_path / "run.sh").write_text('python -m pk "$1"')
    with chdir(tmp_path):
        for label, expected in (("alpha", 1 / 3), ("wrong", 0)):
            with h5py.File("label", "w") as file:
                file.attrs["label"] = label
            scores = run_stages(config)["scores"]
            assert scores["accuracy"].item() == pytest.approx(expected)
        assert run_stages(config)["scores"]["wall_s"].item() == scores["wall_s"].item()


def test_copies_of_a_random_method_do_not_beat_each_other(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "m.py").write_text(
        "import numpy as np\n"
        "def f(reference, query, seed):\n"
        "    best = query.X[:, :60].toarray().reshape(-1, 3, 20).sum(axis=2).argmax(axis=1)\n"
        "    best[: np.random.default_rng(seed).integers(100)] = 0\n"
        "    return reference.obs['cell_type'].cat.categories[best]\n"
    )
    copies = {f"copy{seed}": {"python": "m.py:f", "params": {"seed": seed}} for seed in range(4)}
    experiments = {"inter": {"kind": "transfer", "repeats": 5}}
    config = project.config | {"methods": copies, "experiments": experiments}
    config["run"]["methods"] = [*copies]
    with chdir(tmp_path):
        tables = run_stages(config)
    assert tables["scores"]["random"].all()
    assert (tables["intervals"]["seed_sd"] > 0.03).all()
    assert set(tables["comparisons"]["result"]) == {"undecided"}
