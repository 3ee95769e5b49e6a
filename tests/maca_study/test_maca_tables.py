"""A small study on marker lists, from its config to its tables and figures."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from sklearn.metrics import adjusted_rand_score
from toy import run_stages, toy_cells

from annobench.bench.config.load import load_study
from annobench.bench.papers.maca2022 import from_cells, svm_analysis
from annobench.bench.papers.maca2022.figures import FIGURES
from annobench.bench.papers.maca2022.runs import dataset_table
from annobench.bench.papers.maca2022.svm import svm_accuracies
from annobench.bench.papers.maca2022.table_1 import table_1
from annobench.bench.plan.jobs import Plan
from annobench.bench.plan.manifest import manifest
from annobench.bench.report.gallery import save
from annobench.bench.report.results import Results, write_tables
from annobench.bench.stages import analysis
from annobench.errors import InputError
from annobench.support.figure_style import RC
from annobench.tables import read_table, write_table

TYPES = ("alpha", "beta", "T cell")
LISTS = ("Alpha cells", "Beta cells", "lymphocyte")


def study_config(folder, use_svm=True):
    path = str(folder / "toy.h5ad")
    on_markers = {"kind": "markers", "datasets": ["toy"], "methods": ["maca-released"]}
    return {
        "outdir": str(folder / "results"),
        "cache": str(folder / "cache"),
        "datasets": {
            "toy": {"path": path, "group": "donor"},
            "coarse": {"path": path, "rename_labels": {"alpha": "islet", "beta": "islet"}},
            "half": {"path": path, "subset": {"donor": ["d0", "d1"]}},
        },
        "markers": {"lists": {"path": str(folder / "lists.yaml")}},
        "experiments": {
            "markers": on_markers | {"svm": use_svm, "describe": ["markers_expressed"]},
            "marker_settings": on_markers | {"sweep": {"score": ["pliner", "cim"]}},
            "consensus_threshold": on_markers | {"sweep": {"consensus_threshold": [0.2, 0.9]}},
            "marker_timing": on_markers | {"launch": "fresh"},
            "label_resolution": on_markers | {"datasets": ["coarse", "toy"]},
            "parts": on_markers | {"datasets": ["half"]},
        },
    }


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    toy_cells(TYPES).write_h5ad(folder / "toy.h5ad")
    lists = {
        name: [*(f"G{20 * place + gene}" for gene in range(10)), "ABSENT"]
        for place, name in enumerate(LISTS)
    }
    (folder / "lists.yaml").write_text(json.dumps(lists | {"Neurons": ["NONE"]}))
    config = study_config(folder)
    config["run"] = {"experiments": list(config["experiments"]), "papers": ["maca2022"]}
    without_svm = study_config(folder, use_svm=False) | {"run": config["run"]}
    run_stages(without_svm)
    plan = Plan(load_study(config))
    assert plan.predictions.keys() == Plan(load_study(without_svm)).predictions.keys()
    return plan, run_stages(config)


def test_table_1_has_each_setting_once_and_no_side_study(study):
    table = study[1]["maca_table_1"]
    assert table[["dataset", "setting"]].to_numpy().tolist() == [["toy", "pliner"], ["toy", "cim"]]
    assert table["published_ari"].isna().all()


def test_thresholds_join_the_default_run(study):
    assert study[1]["maca_consensus"]["threshold"].tolist() == [0.2, 0.5, 0.9]


def test_markers_expressed_count_no_absent_gene_but_every_type(study):
    table = study[1]["maca_markers_expressed"]
    assert dict(zip(table["type"], table["expressed"], strict=True)) == dict.fromkeys(LISTS, 10) | {
        "Neurons": 0
    }


def test_one_annotation_is_scored_at_every_resolution(study):
    plan, tables = study
    run = tables["scores"].query("experiment == 'label_resolution' and dataset == 'toy'")
    cells = read_table(plan.outdir / run["predictions"].item())
    coarse = cells["truth"].replace({"alpha": "islet", "beta": "islet"})
    table = tables["maca_resolution"]
    assert table["authors_types"].tolist() == [2, 3]
    expected = [adjusted_rand_score(coarse, cells["label"]), run["ari"].item()]
    assert table["ari"].tolist() == pytest.approx(expected)


def test_composition_counts_every_cell_once(study):
    by_group = study[1]["maca_composition"].groupby("group")
    assert by_group["cells"].sum().tolist() == [30] * 4
    assert by_group["share"].sum().tolist() == pytest.approx([1] * 4)


def test_names_are_matched_through_the_ontology(study):
    row = study[1]["maca_ontology"].iloc[0]
    assert (row["exact"], row["ancestor"]) == pytest.approx((2 / 3, 1 / 3), abs=0.1)


def test_the_svm_learns_a_labelling_only_once(study, monkeypatch, tmp_path):
    plan, tables = study
    assert tables["maca_svm"]["authors_accuracy"].item() == 1
    monkeypatch.setattr(svm_analysis, "svm_accuracies", lambda *_: pytest.fail("it learnt again"))
    [job] = plan.analyses.values()
    analysis.run(job.order, tmp_path / "again.json", tmp_path / "log")
    assert (tmp_path / "again.json").read_text() == job.output.read_text()


def test_every_figure_is_drawn_and_says_what_it_rests_on(study, tmp_path):
    plan, tables = study
    write_tables(tables, tmp_path)
    results = Results(json.loads(manifest(plan)), tmp_path)
    with rc_context(RC | {"savefig.dpi": 100}):
        drawings = {one.name: one for painter in FIGURES for one in painter(results)}
        for drawing in drawings.values():
            save(drawing, tmp_path)
    assert len(drawings) == len(FIGURES)
    assert "half* 60. * A subset" in drawings["maca-parts"].basis
    assert "Not the paper's full data" in drawings["maca-table-1"].basis


def test_no_figure_is_drawn_without_data(study, tmp_path):
    write_tables({name: table.iloc[:0] for name, table in study[1].items()}, tmp_path)
    assert not [one for painter in FIGURES for one in painter(Results({}, tmp_path))]


def test_the_svm_learns_real_labels_and_not_shuffled_ones():
    cells = toy_cells(per_type=30)
    cells.X = cells.X.astype(np.float32)
    truth = cells.obs["cell_type"]
    labellings = [
        truth.replace({"gamma": None}),
        truth.sample(frac=1, random_state=0),
        pd.Series(["alpha"] * len(truth)),
    ]
    with_gaps, shuffled, constant = svm_accuracies(cells, labellings, seed=1)
    assert with_gaps == 1
    assert shuffled < 0.5
    assert np.isnan(constant)


def runs_of(method, tool, **columns):
    shared = {"experiment": "markers", "dataset": "d", "markers": "m", "database": "PanglaoDB"}
    shared |= {"method": method, "tool": tool, "implementation": "port", "repeat": 1}
    shared |= {"status": "ok", "varied": "", "nmi": 0.5, "types": 4}
    unset = dict.fromkeys(["score", "resolution", "consensus_threshold"])
    return pd.DataFrame(shared | unset | columns)


def baron(**spec):
    summary = {"section": "datasets", "name": "d", "spec": spec, "types": 14}
    return dataset_table([summary], {})


def test_sccatch_is_shown_at_its_best_and_on_average():
    runs = runs_of(
        "sccatch-py",
        "sccatch",
        resolution=["0.1", "0.2", "0.5", "1"],
        varied=["resolution", "resolution", "", "resolution"],
        status=["not_applicable", "ok", "ok", "ok"],
        ari=[None, 0.9, 0.6, 0.3],
        types=[None, 3, 6, 9],
    )
    table = table_1(runs, baron(catalogue="baron-human")).set_index("setting")
    assert table.loc["best", ["ari", "types", "published_ari"]].tolist() == [0.9, 3, 0.86]
    assert table.loc["mean", ["ari", "published_ari"]].tolist() == pytest.approx([0.6, 0.66])


def test_a_failed_repeat_is_not_averaged_away():
    runs = runs_of("cellid-py", "cellid", repeat=[1, 2], status=["ok", "failed"], ari=[0.9, None])
    row = table_1(runs, baron(path="x")).iloc[0]
    assert row["status"] == "failed"
    assert np.isnan(row["ari"])


@pytest.mark.parametrize(
    ("spec", "data"),
    [
        ({"catalogue": "baron-human-full"}, "paper"),
        ({"catalogue": "baron-human-full", "subset": {"donor": ["human1"]}}, "subset"),
        ({"catalogue": "baron-human"}, "subset"),
        ({"path": "mine.h5ad"}, "other"),
    ],
)
def test_only_a_whole_catalogue_entry_is_the_papers_data(spec, data):
    assert baron(**spec)["data"].item() == data


def test_votes_drop_cells_and_score_the_rest(tmp_path):
    cells = {"truth": [*"aabbb"], "label": [*"xxyyx"], "votes": [9, 9, 9, 7, 3]}
    write_table(pd.DataFrame(cells), tmp_path / "cells.csv")
    table = from_cells.votes(runs_of("maca", "maca", predictions=["cells.csv"]), tmp_path)
    assert table["kept"].tolist() == [1] * 3 + [0.8] * 4 + [0.6] * 2
    assert table["ari"].tolist() == pytest.approx([1 / 6] * 3 + [1] * 6)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"stands_in_for": {"baron": "panc8"}}, "stands_in_for: .*'baron'"),
        ({"stands_in_for": {"baron-human": "pancreas"}}, "catalogue entry 'pancreas'"),
        ({"experiments": {"mine": {"kind": "folds", "svm": True}}}, "'svm' goes with"),
    ],
)
def test_mistakes_in_the_config_are_named(config, message):
    with pytest.raises(InputError, match=message):
        load_study(config)
