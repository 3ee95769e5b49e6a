"""R and its packages are there and rpy2 is not, as after a plain `pip install`."""

import pytest
from r_packages import require_r
from toy import run_stages, toy_config

from annobench.bench.config.load import load_study
from annobench.bench.plan.jobs import Plan
from annobench.methods.rbridge import packages


@pytest.fixture
def look_again():
    def forget():
        packages.usable_version.cache_clear()
        packages._starts_from_python.cache_clear()

    forget()
    yield forget
    forget()


def test_a_study_leaves_out_what_needs_r_and_takes_it_up_once_rpy2_is_there(
    tmp_path, monkeypatch, look_again
):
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
    with monkeypatch.context() as environment:
        environment.setenv("PYTHONPATH", str(hiding))
        environment.setenv("R_LIBS", str(library))
        scores = run_stages(config)["scores"].set_index("experiment")
    assert scores.loc["inter", "status"].tolist() == ["ok", "ok"]
    assert scores["simulator"].dropna().tolist() == ["python"]
    assert scores.loc["aligned", "status"] == "not_installed"
    assert "rpy2" in scores.loc["aligned", "reason"]
    look_again()
    jobs = Plan(load_study(config)).tasks.values()
    assert "aligned on toy" in [job.title for job in jobs if not job.output.exists()]
