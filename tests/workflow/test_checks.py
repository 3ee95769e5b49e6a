"""`annobench check`, `check-method` and `methods`."""

import inspect
import os

import pytest
import yaml
from r_packages import require_r
from toy import toy_cells, toy_config

from annobench.bench.config.load import load_study
from annobench.bench.method_checks import run_checks
from annobench.cli.main import main
from annobench.methods.loading import load_method
from annobench.support.versions import python_versions

STUDY = load_study({})


def command(folder, config, *words):
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    main([*words, "--configfile", str(folder / "config.yaml")])


def test_check_shows_sizes_overlap_and_runs_and_leaves_no_results(tmp_path, capsys):
    toy_cells(("alpha", "beta", "Gamma/PP"), n_genes=280).write_h5ad(tmp_path / "two.h5ad")
    absent = {"python": "annobench.methods.controls:random", "packages": ["not-a-real-package"]}
    run = {"experiments": ["intra", "inter", "de_scale"], "methods": ["svm", "knn", "absent"]}
    command(tmp_path, toy_config(tmp_path, methods={"absent": absent}, run=run), "check")
    shown = " ".join(capsys.readouterr().out.split())
    assert "one: 120 cells x 300 genes, 3 types, from X (counts)" in shown
    assert "280 shared genes, 2 of 3 query types" in shown
    assert "'Gamma/PP' (40 cells)" in shown
    assert "absent: needs not-a-real-package" in shown
    assert "38 runs of 2 methods" in shown
    assert not (tmp_path / "results").exists()


def test_check_lists_every_problem_at_once(tmp_path):
    toy_cells(("x", "y")).write_h5ad(tmp_path / "two.h5ad")
    config = toy_config(tmp_path, run={"experiments": ["intra", "inter"]})
    config["datasets"] |= {
        "gone": {"path": "gone.h5ad"},
        "typo": config["datasets"]["one"] | {"label": "celtype"},
    }
    with pytest.raises(SystemExit) as error:
        command(tmp_path, config, "check")
    for problem in ("no such file: gone.h5ad", "did you mean 'cell_type'", "share no label"):
        assert problem in str(error.value)


def test_methods_lists_what_is_missing(tmp_path, capsys):
    mine = {"sklearn": "a.B", "packages": ["not-a-real-package"], "install": "ask its author"}
    command(tmp_path, {"methods": {"mine": mine}}, "methods")
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert lines["mine"].endswith("no: needs not-a-real-package: ask its author")
    assert lines["cp-py"].endswith("yes")


@pytest.mark.parametrize("name", sorted(STUDY.methods))
def test_a_built_in_method_keeps_the_contract(name):
    spec = STUDY.method(name)
    if spec.r:
        require_r(*spec.r_packages)
    if not all(python_versions(spec.packages).values()):
        pytest.skip(f"needs {', '.join(spec.packages)}")
    if spec.env and "ANNOBENCH_TEST_RIVALS" not in os.environ:
        pytest.skip("builds a large environment; set ANNOBENCH_TEST_RIVALS=1")
    function = load_method(spec)
    assert [result for result in run_checks(spec, function) if result[1] == "failed"] == []
    if spec.python and not (spec.members or spec.env):
        inputs = {"reference", "markers", "query", "sample", "seed"}
        assert set(inspect.signature(function).parameters) - inputs == set(spec.params)


@pytest.mark.parametrize(
    ("check", "body"),
    [
        ("answers", "return []"),
        ("same_seed", "return np.random.default_rng().choice(types, query.n_obs)"),
        ("gene_order", "return types[query.X[:, :4].toarray().argmax(1)]"),
        ("renamed_types", "return [types[0]] * query.n_obs"),
        ("awkward_names", "return [label.split()[0] for label in labels]"),
        ("input_unchanged", "query.X.data[:] = 1; return labels"),
    ],
)
def test_each_check_catches_its_fault(tmp_path, capsys, check, body):
    (tmp_path / "m.py").write_text(
        "import numpy as np\n"
        "def f(reference, query):\n"
        "    labels = list(reference.obs['cell_type'])\n"
        "    types = np.unique(labels)\n"
        f"    {body}\n"
    )
    with pytest.raises(SystemExit, match="failed"):
        command(tmp_path, {"methods": {"m": {"python": f"{tmp_path}/m.py:f"}}}, "check-method", "m")
    assert f"failed  {check}" in capsys.readouterr().out
