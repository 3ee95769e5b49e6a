"""Clusters, composition, and the layouts of other programs."""

import re

import anndata
import numpy as np
import pandas as pd
import pytest
from tissue import accuracy, even, markers_of, tissue

import annobench
from annobench.annotation.composition import condition_warnings
from annobench.cli.main import main
from annobench.errors import InputError

REFERENCE = tissue(even(30, "ABCDE"))


@pytest.fixture
def query(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = tissue(even(40), seed=1)
    cells.obs["leiden"] = cells.obs["cell_type"].map(
        {"A": 0, "B": 1, "C": 2, "D": 2, "E": 3, "F": 10}
    )
    cells.obs["donor"] = np.resize(["d1", "d2", "d10"], cells.n_obs)
    cells.obs["drug"] = np.resize(["no", "yes"], cells.n_obs)
    return cells


def test_each_cluster_gets_a_label_or_is_called_mixed(query):
    annobench.annotate(query, REFERENCE, clusters="leiden")
    table = query.uns["annobench"]["clusters"].set_index("cluster")
    assert list(table.index) == ["0", "1", "2", "3", "10"]
    assert list(table["status"]) == ["sure", "sure", "mixed", "sure", "novel"]
    assert dict(table["label"].dropna()) == {"0": "A", "1": "B", "3": "E"}
    mixed = table.loc["2"]
    assert {mixed["nearest"], mixed["runner_up"]} == {"C", "D"}
    assert mixed["share"] == mixed["runner_up_share"] == 0.5
    markers = markers_of(REFERENCE, 30)
    assert set(table.loc["0", "genes_for"].split(", ")) <= set(markers["A"])
    assert set(mixed["genes_against"].split(", ")) <= set(markers[mixed["runner_up"]])
    assert table.loc["0", "genes_against"] == ""
    of_cells = query.obs.groupby("leiden")["annobench_cluster"].first()
    assert dict(of_cells.dropna()) == {0: "A", 1: "B", 3: "E"}
    query.write_h5ad("saved.h5ad")


def test_a_corrected_table_labels_the_next_sample(query):
    query.write_h5ad("first.h5ad")
    REFERENCE.write_h5ad("reference.h5ad")
    main(
        [
            "annotate",
            "--reference",
            "reference.h5ad",
            "--query",
            "first.h5ad",
            "--clusters",
            "leiden",
            "--out",
            "a.csv",
        ]
    )
    table = pd.read_csv("a.clusters.csv")
    table.loc[table["cluster"] == 10, "label"] = "F"
    table.to_csv("a.clusters.csv", index=False, sep=";", encoding="utf-8-sig")
    main(
        [
            "train",
            "--reference",
            "first.h5ad",
            "--label",
            "leiden",
            "--rename-labels",
            "a.clusters.csv",
            "--out",
            "m",
        ]
    )
    for given in ({"model": "m"}, {"reference": query, "label": "leiden", "rename_labels": table}):
        following = annobench.annotate(tissue(even(20, "ABEF"), seed=2), copy=True, **given)
        assert accuracy(following) == 1


def test_the_counts_of_each_sample_and_condition_are_a_table(query):
    query.obs.loc[query.obs_names[0], "donor"] = None
    annobench.annotate(query, REFERENCE, sample="donor", condition="drug", out="a.csv")
    counts = pd.read_csv("a.composition.csv", index_col=["sample", "condition"])
    obs = query.obs.astype(object).fillna({"donor": "(none)", "annobench": "(no type)"})
    expected = pd.crosstab([obs["donor"], obs["drug"]], obs["annobench"])
    assert counts.stack().to_dict() == expected.stack().to_dict()


def test_doubt_that_follows_the_condition_is_warned_of():
    conditions = pd.Series(["control"] * 100 + ["treated"] * 100)
    status = pd.Series(["sure"] * 95 + ["novel"] * 35 + ["sure"] * 70)
    [warning] = condition_warnings(status, conditions)
    assert warning.startswith("30% of the cells of treated are novel, against 5% of control")
    assert condition_warnings(status, pd.Series(["control", "treated"] * 100)) == []


def test_other_programs_layouts(query):
    reference = REFERENCE.copy()
    reference.obs["cell_type"] = reference.obs["cell_type"].astype(str).replace({"A": "B cell"})
    for layout, out in {"loupe": "l.csv", "xenium": "x.csv", "cellxgene": "c.h5ad"}.items():
        annobench.annotate(query.copy(), reference, out=out, format=layout)
    loupe, xenium = pd.read_csv("l.csv"), pd.read_csv("x.csv")
    assert list(loupe) == ["Barcode", "annobench", "annobench_broad", "annobench_status"]
    assert list(xenium) == ["cell_id", "group", "color"]
    assert list(loupe["Barcode"]) == list(xenium["cell_id"]) == list(query.obs_names)
    assert xenium["color"].str.fullmatch("#[0-9a-f]{6}").all()
    assert xenium.groupby("group")["color"].nunique().eq(1).all()
    terms = anndata.read_h5ad("c.h5ad").obs["cell_type_ontology_term_id"]
    assert set(terms[query.obs["cell_type"] == "A"]) == {"CL:0000236"}
    assert set(terms[query.obs["cell_type"] == "F"]) == {"unknown"}
    with pytest.raises(InputError, match=r"needs `out` to be a \.csv file"):
        annobench.annotate(query, reference, out="l.h5ad", format="loupe")


def test_the_label_and_status_come_before_the_scores(query):
    annobench.annotate(query, markers=markers_of(REFERENCE), out="a.csv")
    is_score = [name.startswith("score_") for name in pd.read_csv("a.csv")]
    assert is_score == sorted(is_score)
    assert sum(is_score) == 5


def test_the_report_has_the_users_map_names_and_colours(query, tmp_path):
    query.obsm["X_umap"] = np.random.default_rng(0).normal(size=(query.n_obs, 2))
    query.write_h5ad("q.h5ad")
    columns = {"sample": "donor", "condition": "drug", "clusters": "leiden"}
    annobench.annotate("q.h5ad", REFERENCE, report="a.html", **columns)
    annobench.annotate(tissue({"B": 30, "E": 50}), REFERENCE, report="b.html")
    first, second = ((tmp_path / name).read_text() for name in ("a.html", "b.html"))
    assert all(text in first for text in ("Your own map, X_umap", "% of yes", "<td>mixed</td>"))
    dots = [
        set(re.findall(r'background: (#\w+)"></span>([BE])<', page)) for page in (first, second)
    ]
    assert dots[0] == dots[1]
    assert len(dots[0]) == 2
