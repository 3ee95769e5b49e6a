"""A user's config is checked, and laid over ours without our study leaking in."""

import pytest
from toy import toy_config

from annobench.bench.config.load import load_study
from annobench.bench.plan.jobs import Plan
from annobench.bench.plan.selection import batches
from annobench.errors import InputError
from annobench.project import CONFIGS
from annobench.support.config_files import read_config

MINE = {
    "datasets": {"a": {"path": "a.h5ad"}, "b": {"path": "b.h5ad"}},
    "pairs": {"ab": {"reference": "a", "query": "b"}},
}


def chosen(config):
    return {
        (batch.experiment, batch.source): batch.methods for batch in batches(load_study(config))
    }


@pytest.mark.parametrize(
    ("config", "line"),
    [
        ({"outdri": "x"}, "config: unknown key 'outdri'; did you mean 'outdir'?"),
        ({"limits": {"timeout": 5}}, "limits: unknown key 'timeout'; did you mean 'timeout_s'?"),
        (
            {"datasets": {"label": {"path": "a", "lable": "x"}}},
            "datasets.label: unknown key 'lable'; did you mean 'label'?",
        ),
        (
            {"pairs": {"p": {"refrence": "a", "query": "b"}}},
            "pairs.p: unknown key 'refrence'; did you mean 'reference'?",
        ),
        (
            {"run": {"methods": ["Seurat_R"]}},
            "run.methods: unknown method 'Seurat_R'; did you mean 'seurat-r'?",
        ),
        ({"simulator": "splater"}, "simulator: unknown value 'splater'; did you mean 'splatter'?"),
        (
            {"simulations": {"s": {"splat": {"n_cell": 9}}}},
            "simulations.s: unknown key 'n_cell'; did you mean 'n_cells'?",
        ),
        (
            {"methods": {"m": {"method": "cp-py", "params": {"genes": 9}}}},
            "methods.m.params: unknown parameter 'genes'; did you mean 'n_genes'?",
        ),
        (
            {"methods": ["svm"]},
            "methods: must be a mapping of names to values; to choose among them, use run.methods",
        ),
        (
            {"methods": {"m": {"python": "m.py"}}},
            "methods.m: 'm.py' must be FILE:FUNCTION, such as m.py:annotate",
        ),
    ],
)
def test_a_mistake_gets_one_line(config, line):
    with pytest.raises(InputError) as error:
        load_study(config)
    assert str(error.value) == line


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_our_configs_are_valid_and_choose_something(path):
    assert chosen(read_config(path))


def test_own_datasets_run_alone():
    assert set(chosen(MINE)) == {("intra", "a"), ("intra", "b"), ("inter", "ab")}


def test_ours_run_beside_theirs_when_named():
    config = MINE | {"run": {"experiments": ["inter", "de_scale"], "pairs": ["ab", "simulation-1"]}}
    assert {source for _, source in chosen(config)} == {"ab", "simulation-1", "simulation-2"}


@pytest.mark.parametrize(
    "name", ["genes", "reads", "rare", "unknown", "reference_size", "label_noise"]
)
def test_a_stress_test_runs_on_their_pair_or_else_their_dataset(name):
    run = {"run": {"experiments": [name]}}
    assert set(chosen(MINE | run)) == {(name, "ab")}
    assert set(chosen({"datasets": {"a": {"path": "a.h5ad"}}} | run)) == {(name, "a")}


def test_own_methods_run_unless_the_selection_says_otherwise():
    config = MINE | {"methods": {"mine": {"sklearn": "sklearn.svm.SVC"}}}
    assert {"mine", "cp-py"} <= set(chosen(config)["inter", "ab"])
    assert chosen(config | {"run": {"methods": ["svm"]}})["inter", "ab"] == ["svm"]


def test_an_entry_replaces_ours_whole():
    study = load_study({"datasets": {"baron-human": {"path": "mine.h5ad"}}})
    assert study.datasets["baron-human"].group is None
    assert study.datasets["baron-human"].catalogue is None


def test_a_variant_keeps_the_other_parameters():
    variant = {"method": "garnett-legacy-py", "params": {"tolerance": "1e-4"}}
    params = load_study({"methods": {"mine": variant}}).methods["mine"].params
    assert params == {"version": "0.1.4", "tolerance": 0.0001}


def test_missing_files_are_all_named_before_any_job(tmp_path):
    config = toy_config(tmp_path, methods={"m": {"r": "no.R:f"}}, run={"methods": ["m"]})
    (tmp_path / "two.h5ad").unlink()
    with pytest.raises(InputError, match=r"methods.m: no such file: no.R\ndatasets.two: no such"):
        Plan(load_study(config)).checked()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run: {methods: [svm]}\nseed: 1\nrun: {}", "'run' is given twice, on lines 1 and 3"),
        ("datasets:\n  a: {path: x}\n  a: {path: y}", "'a' is given twice, on lines 2 and 3"),
        ("seed: 1\noutdir:\xa0mine\nsimulator: python", "no-break spaces"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "mine.yaml")


def test_every_experiment_of_huangs_study_has_the_published_settings():
    study = load_study(read_config(CONFIGS / "paper.yaml"))
    for name in ("intra", "reads", "aligned", "inter_apart", "de_scale_apart"):
        assert study.experiments[name].marker_log2_fold_change == 0.3607, name


def test_the_papers_unknown_types_are_left_out_of_its_simulation():
    study = load_study(read_config(CONFIGS / "paper.yaml"))
    for name, pair in (("unknown", "simulation-1"), ("unknown_apart", "simulation-1-apart")):
        assert name in study.run.experiments
        assert study.experiments[name].pairs == [pair]
