"""A change asks for the jobs that it touches, and for no others."""

import os

import pytest
from toy import toy_cells, toy_config

from annobench.bench.config.load import load_study
from annobench.bench.config.study import Study
from annobench.bench.plan.jobs import Plan
from annobench.io.sources import DatasetSpec
from annobench.support import source_code as code
from annobench.support import versions


def jobs(config):
    plan = Plan(load_study(config))
    return {
        key: job.title
        for stage in (plan.datasets, plan.tasks, plan.predictions)
        for key, job in stage.items()
    }


def new_jobs(before, config):
    return {title for key, title in jobs(config).items() if key not in before}


@pytest.fixture
def config(tmp_path):
    (tmp_path / "mine.py").write_text("import helper, yaml\ndef annotate(reference, query): ...")
    (tmp_path / "helper.py").write_text("K = 1")
    (tmp_path / "mine.R").write_text('source("helper.R")')
    (tmp_path / "helper.R").write_text("k <- 1")
    mine = {
        "mine": {"python": f"{tmp_path}/mine.py:annotate"},
        "mine-r": {"r": f"{tmp_path}/mine.R:annotate"},
    }
    return toy_config(tmp_path, methods=mine, run={"methods": [*mine, "cp-py", "svm"]})


def test_no_change_asks_for_nothing(config, tmp_path):
    before = jobs(config)
    (tmp_path / "one.h5ad").touch()
    assert not new_jobs(before, config)


def test_a_new_method_runs_alone(config):
    before = jobs(config)
    config["run"]["methods"].append("knn")
    assert new_jobs(before, config) == {"knn: inter on toy"}


def test_a_new_pair_runs_alone(config):
    before = jobs(config)
    config["pairs"]["back"] = {"reference": "two", "query": "one"}
    added = new_jobs(before, config)
    assert len(added) == 5
    assert all(title.endswith("on back") for title in added)


def test_a_changed_parameter_reruns_that_method(config):
    before = jobs(config)
    config["methods"]["cp-py"] = {"params": {"n_genes": 100}}
    assert new_jobs(before, config) == {"cp-py: inter on toy"}


@pytest.mark.parametrize(
    ("file", "method"),
    [("mine.py", "mine"), ("helper.py", "mine"), ("mine.R", "mine-r"), ("helper.R", "mine-r")],
)
def test_changed_code_reruns_that_method(config, tmp_path, file, method):
    before = jobs(config)
    (tmp_path / file).write_text((tmp_path / file).read_text() + "\nchanged = 2")
    assert new_jobs(before, config) == {f"{method}: inter on toy"}


@pytest.mark.parametrize(
    ("package", "title"), [("rdata", "one"), ("anndata", "one"), ("numpy", "cp-py: inter on toy")]
)
def test_a_new_package_version_reruns_what_uses_it(config, monkeypatch, package, title):
    before, version = jobs(config), versions._version
    monkeypatch.setattr(
        versions, "_version", lambda name: "99" if name == package else version(name)
    )
    assert title in new_jobs(before, config)


def test_a_package_that_one_method_imports_reruns_that_method_alone(config, tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("import pytest")
    before, version = jobs(config), versions._version
    monkeypatch.setattr(
        versions, "_version", lambda name: "99" if name == "pytest" else version(name)
    )
    assert new_jobs(before, config) == {"mine: inter on toy"}


def test_a_changed_default_is_noticed(config, monkeypatch):
    before = jobs(config)
    monkeypatch.setattr(DatasetSpec.model_fields["min_genes"], "default", 150)
    try:
        for model in (DatasetSpec, Study):
            model.model_rebuild(force=True)
        assert {"one", "two"} <= new_jobs(before, config)
    finally:
        monkeypatch.undo()
        for model in (DatasetSpec, Study):
            model.model_rebuild(force=True)


def test_a_comment_in_our_own_code_changes_no_key(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "PACKAGE", tmp_path)
    digests = []
    for text in ("x = 1", "x = 1  # why", "x = 22"):
        (tmp_path / "reader.py").write_text(text)
        digests.append(code.code_behind(tmp_path / "reader.py").digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_ports_fingerprint_covers_its_steps_and_no_other_port():
    files = code.code_behind(code.module_file("annobench.methods.ports.cp")).files
    assert {"cp.py", "variable_genes.py", "expression.py"} <= {file.name for file in files}
    assert "seurat.py" not in {file.name for file in files}


def test_the_logic_of_records_and_configs_is_part_of_what_it_shapes():
    for module, file in (("runner.attempt", "record.py"), ("tasks.build", "experiments.py")):
        assert file in {path.name for path in code.our_code(f"annobench.bench.{module}").files}


def test_a_dataset_edited_in_place_is_noticed(config, tmp_path):
    before, path = jobs(config), tmp_path / "two.h5ad"
    times = path.stat()
    toy_cells(seed=7).write_h5ad(path)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert new_jobs(before, config) == set(before.values()) - {"one"}
