"""Programs, environments, pooled references and embeddings in a study."""

import sys

import numpy as np
import pytest
from toy import run_stages, run_study, toy_cells, toy_config

from annobench.errors import InputError

PROGRAM = """import sys, anndata
reference, query = map(anndata.read_h5ad, sys.argv[1:3])
assert "cell_type" not in query.obs and not query.obs_names.str.contains("alpha").any()
import h5py  # R reads text only in the plain encoding
obs = h5py.File(sys.argv[1])["obs"]
assert all(isinstance(obs[name], h5py.Dataset) for name in ("_index", "cell_type/categories"))
assert sys.argv[4] == "--name=a; rm -r $HOME"
types = reference.obs["cell_type"].cat.categories
best = query.X[:, :60].toarray().reshape(-1, 3, 20).sum(axis=2).argmax(axis=1)
open(sys.argv[3], "w").write("label\\n" + "\\n".join(types[best]))
"""


def scores_of(folder, methods, **changes):
    config = toy_config(folder, methods=methods, **changes)
    config["run"]["methods"] = list(methods)
    return run_stages(config)["scores"].groupby("method").first()


def test_a_program_gets_no_answers_and_no_shell(tmp_path):
    (tmp_path / "tool.py").write_text(PROGRAM)
    command = f"python {tmp_path}/tool.py {{reference}} {{query}} {{output}} --name={{name}}"
    methods = {
        "tool": {"command": command, "params": {"name": "a; rm -r $HOME"}, "random": False},
        "silent": {"command": "true {output}"},
        "absent": {"command": "no-such-program {output}"},
    }
    scores = scores_of(tmp_path, methods)
    assert scores.loc["tool", "accuracy"] == 1
    assert scores["status"].to_dict() == {
        "tool": "ok",
        "silent": "failed",
        "absent": "not_installed",
    }
    assert "wrote no file" in scores.loc["silent", "reason"]


def test_a_function_in_a_folders_environment_and_one_that_cannot_be_built(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def annotate(reference, query):\n"
        "    assert set(query.var) == {'symbol', 'ensembl_id'}\n"
        "    return [reference.obs['cell_type'].cat.categories[0]] * query.n_obs\n"
    )
    (tmp_path / "broken.txt").write_text("./no-such-folder\n")
    source = {"python": f"{tmp_path}/mine.py:annotate", "random": False}
    methods = {
        "fine": source | {"env": sys.prefix},
        "broken": source | {"env": f"{tmp_path}/broken.txt"},
    }
    scores = scores_of(tmp_path, methods)
    assert scores.loc["fine", "accuracy"] == pytest.approx(1 / 3)
    assert scores.loc["broken", "status"] == "not_installed"
    assert "no-such-folder" in scores.loc["broken", "reason"]


def test_pooled_references_keep_all_genes_and_each_study_is_held_out(tmp_path):
    toy_cells(["alpha", "beta"], seed=2)[:, :250].write_h5ad(tmp_path / "three.h5ad")
    (tmp_path / "genes.py").write_text(
        "def annotate(reference, query):\n"
        "    return [f'{reference.n_vars} {reference.obs.group.nunique()}'] * query.n_obs\n"
    )
    config = toy_config(
        tmp_path,
        methods={"genes": {"python": f"{tmp_path}/genes.py:annotate", "random": False}},
        experiments={"studies": {"kind": "leave_one_out", "datasets": ["one", "two", "three"]}},
        run={"experiments": ["inter", "studies"], "methods": ["adaptive", "genes"]},
    )
    config["datasets"]["three"] = {"path": str(tmp_path / "three.h5ad"), "min_genes": 1}
    config["pairs"]["toy"]["reference"] = ["three", "one"]
    tables = run_stages(config)
    ours = tables["scores"].query("method == 'adaptive'")
    assert ours["experiment"].value_counts().to_dict() == {"studies": 3, "inter": 1}
    assert (ours["accuracy"] == 1).all()
    given = tables["confusion"].query("method == 'genes' and experiment == 'inter'")
    assert set(given["label"]) == {"300 2"}


@pytest.mark.parametrize("leaks", [False, True])
def test_an_embedding_competes_unless_it_holds_the_labels(tmp_path, leaks):
    config = toy_config(tmp_path)
    for seed, name in enumerate(["one", "two"]):
        cells = toy_cells(seed=seed)
        sums = cells.X[:, :60].toarray().reshape(-1, 3, 20).sum(axis=2)
        cells.obsm["X_model"] = np.repeat(np.eye(3), 40, axis=0) if leaks else sums
        cells.write_h5ad(tmp_path / f"{name}.h5ad")
        config["datasets"][name]["embeddings"] = ["X_model"]
    methods = {"near": {"sklearn": "sklearn.neighbors.KNeighborsClassifier", "features": "X_model"}}
    if leaks:
        with pytest.raises((InputError, SystemExit), match="made from the labels"):
            scores_of(tmp_path, methods, datasets=config["datasets"])
    else:
        assert (
            scores_of(tmp_path, methods, datasets=config["datasets"]).loc["near", "accuracy"] == 1
        )


def test_a_study_of_one_sweep_reaches_its_report(tmp_path):
    sweep = {"kind": "transfer", "sweep": {"n_genes": [50, 100]}}
    run = {"experiments": ["genes"], "methods": ["cp-py"]}
    config = toy_config(tmp_path, experiments={"genes": sweep}, run=run)
    run_study(config)
    assert "n_genes=50" in (tmp_path / "results/report.html").read_text()
