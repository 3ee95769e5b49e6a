"""The workflow as users run it."""

from contextlib import chdir

import pandas as pd
import pytest
from commands import path_without_r, snakemake
from r_packages import require_r
from recorded import shared
from toy import run_stages, run_study, toy_config

from annobench.errors import InputError
from annobench.project import ROOT
from annobench.support.config_files import read_config


def test_smoke_workflow_with_real_seurat_and_singler(tmp_path):
    require_r("Seurat", "SingleR")
    with chdir(tmp_path):
        run_study(read_config(ROOT / "config/smoke.yaml"))
    results = tmp_path / "results" / "smoke"
    scores = pd.read_csv(results / "tables" / "scores.csv")
    assert set(scores["status"]) == {"ok"}
    accuracy = scores[scores["experiment"] == "inter"].set_index("method")["accuracy"]
    assert (accuracy.drop(["majority", "random"]) > 0.9).all()
    assert (accuracy[["majority", "random"]] < 0.45).all()
    assert {"seurat-r", "singler-r"} <= set(accuracy.index)
    figures = {path.name for path in (results / "figures").iterdir()}
    assert {"huang-1.png", "huang-1.pdf", "huang-5.png", "huang-6.png"} <= figures
    assert "seurat-r" in (results / "report.html").read_text()


def test_a_mistake_in_the_config_is_one_line_and_no_job(tmp_path):
    result = snakemake(tmp_path, {"run": {"methods": ["cp_py"]}})
    assert result.returncode == 1
    assert result.stdout.strip() == "run.methods: unknown method 'cp_py'; did you mean 'cp-py'?"
    assert not (tmp_path / "results").exists()


def test_without_r_the_python_methods_run_and_awkward_names_stay_text(tmp_path):
    name = "my {knn} $(touch made) 'x'"
    config = toy_config(
        tmp_path,
        outdir="my results",
        methods={name: {"sklearn": "sklearn.naive_bayes.GaussianNB"}},
        run={"methods": [name, "singler-r"]},
    )
    result = snakemake(tmp_path, config, PATH=path_without_r(tmp_path / "bin"))
    assert result.returncode == 0, result.stdout
    assert "R is not installed: install R" in result.stdout
    scores = pd.read_csv(tmp_path / "my results" / "tables" / "scores.csv").set_index("method")
    assert scores["status"].to_dict() == {name: "ok", "singler-r": "not_installed"}
    assert not (tmp_path / "made").exists()


def test_a_run_with_no_good_row_fails(tmp_path, capsys):
    (tmp_path / "m.py").write_text("def f(reference, query): raise ValueError('no good')")
    config = toy_config(tmp_path, methods={"m": {"python": "m.py:f"}}, run={"methods": ["m"]})
    with chdir(tmp_path), pytest.raises(InputError, match="no run gave a result"):
        run_study(config)
    assert "ValueError: no good" in capsys.readouterr().err
    assert list(pd.read_csv(tmp_path / "results/tables/scores.csv")["status"]) == ["failed"]


def test_users_add_r_and_marker_methods_by_yaml(tmp_path):
    require_r()
    (tmp_path / "m.R").write_text(
        "f <- function(reference, labels, query, ...) {\n"
        "  means <- sapply(split(seq_along(labels), labels),\n"
        "                  function(cells) Matrix::rowMeans(reference[, cells]))\n"
        "  colnames(means)[max.col(cor(as.matrix(query), means))]\n"
        "}\n"
    )
    (tmp_path / "m.py").write_text(
        "import pandas as pd\n"
        "def f(markers, query):\n"
        "    sums = {name: query[:, genes].X.sum(1).A1 for name, genes in markers.items()}\n"
        "    return pd.DataFrame(sums).idxmax(axis=1)\n"
    )
    methods = {
        "r": {"r": f"{tmp_path}/m.R:f"},
        "markers": {"python": f"{tmp_path}/m.py:f", "needs": "markers"},
    }
    scores = run_stages(toy_config(tmp_path, methods=methods, run={"methods": [*methods]}))[
        "scores"
    ]
    assert list(scores["accuracy"]) == [1, 1], list(scores["reason"])


@pytest.mark.parametrize(("pair", "least"), [("pancreas", 0.93), ("pbmc", 0.7), ("immune", 0.7)])
def test_real_pairs_from_paths_and_renamings(tmp_path, monkeypatch, pair, least):
    shared("data")
    monkeypatch.chdir(ROOT)
    config = read_config(ROOT / "tests" / "workflow" / "real-pairs.yaml") | {
        "outdir": tmp_path,
        "cache": tmp_path,
        "experiments": {},
        "run": {
            "experiments": ["inter"],
            "pairs": [pair],
            "methods": ["cp-py", "rpc-py", "random"],
        },
    }
    accuracy = run_stages(config)["scores"].set_index("method")["accuracy"]
    assert (accuracy[["cp-py", "rpc-py"]] > least).all()
    assert accuracy["random"] < 0.45
