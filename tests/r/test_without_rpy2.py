"""R and its packages are there and rpy2 is not, as after a plain `pip install`."""

import pandas as pd
from commands import config_file, succeeds
from r_packages import require_r
from toy import toy_config


def test_a_study_leaves_out_what_needs_r_and_takes_it_up_once_rpy2_is_there(tmp_path):
    require_r("Seurat")
    hiding, library = tmp_path / "hiding", tmp_path / "library"
    hiding.mkdir()
    (hiding / "rpy2.py").write_text("raise ImportError('not here')")
    (library / "splatter").mkdir(parents=True)
    (library / "splatter/DESCRIPTION").write_text("Package: splatter\nVersion: 1.0\n")
    config = toy_config(
        tmp_path,
        simulations={"tiny": {"splat": {"n_cells": 100, "n_genes": 600, "n_groups": 2}}},
        run={"experiments": ["inter", "aligned"], "pairs": ["toy", "tiny"]},
    )
    words = ["annobench", "run", "--cores", "1", *config_file(tmp_path, config)]
    succeeds(tmp_path, *words, PYTHONPATH=str(hiding), R_LIBS=str(library))
    scores = pd.read_csv(tmp_path / "results/tables/scores.csv").set_index("experiment")
    assert scores.loc["inter", "status"].tolist() == ["ok", "ok"]
    assert scores["simulator"].dropna().tolist() == ["python"]
    assert scores.loc["aligned", "status"] == "not_installed"
    assert "rpy2" in scores.loc["aligned", "reason"]
    assert "Making the tasks of aligned/toy" in succeeds(tmp_path, *words, "--dry-run")
