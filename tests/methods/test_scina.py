import numpy as np
import pandas as pd
import pytest
from recorded import (
    CASES,
    agreement,
    as_method_input,
    load_case,
    recorded_labels,
    recorded_markers,
    recorded_table,
    shared,
)

from annobench.errors import NotApplicableError
from annobench.methods.ports.scina import annotate


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("name", "reject"), [("scina", False), ("scina-reject", True)])
def test_labels_and_posteriors_are_the_packages(case, name, reject):
    prediction = annotate(recorded_markers(case), load_case(case)[1], reject=reject)

    assert agreement(prediction.labels, recorded_labels(case, name)) >= 0.995
    posteriors = recorded_table(case, f"{name}.csv").iloc[:, 2:]
    np.testing.assert_allclose(prediction.scores[posteriors.columns], posteriors, atol=1e-4)


def test_panglaodb_labels_are_the_packages():
    table = pd.read_csv(shared("markers/PanglaoDB_markers_27_Mar_2020.tsv.gz"), sep="\t")
    lists = table[table["species"] != "Mm"].groupby("cell type")["official gene symbol"].agg(list)
    markers = {name: genes for name, genes in lists.items() if 5 <= len(genes) <= 300}
    query = load_case("real-a")[1]

    with pytest.warns(UserWarning, match="leaves out"):
        prediction = annotate(markers, query, True, convergence_rate=0.99, sensitivity_cutoff=1)

    assert agreement(prediction.labels, recorded_labels("real-a", "scina-panglaodb")) >= 0.995


@pytest.fixture
def two_types():
    rates = np.repeat([[30, 30, 1, 1, 20, 0, 200], [1, 1, 30, 30, 20, 0, 200]], 40, axis=0)
    genes = ["a1", "a2", "b1", "b2", "both", "silent", "other"]
    return as_method_input(np.random.default_rng(0).poisson(rates), genes)


def test_emptied_lists_are_named_and_never_predicted(two_types):
    markers = {
        "shared": ["both"],
        "A": ["a1", "a1", "a2", "both"],
        "unseen": ["silent", "absent"],
        "B": ["b1", "b2"],
    }
    with pytest.warns(UserWarning, match="shared, unseen$"):
        prediction = annotate(markers, two_types)

    assert list(prediction.labels) == ["A"] * 40 + ["B"] * 40
    assert list(prediction.scores) == list(markers)


def test_an_emptied_list_stops_the_run_if_asked(two_types):
    markers = {"A": ["a1", "a2"], "B": ["b1", "b2"]}
    assert set(annotate(markers, two_types, stop_on_empty_list=True).labels) == {"A", "B"}

    with pytest.raises(RuntimeError, match=r"SCINA stops.*: unseen$"):
        annotate(markers | {"unseen": ["absent"]}, two_types, stop_on_empty_list=True)


def test_lists_without_usable_markers_are_not_applicable(two_types):
    with pytest.raises(NotApplicableError, match="only 0 of 2 types"):
        annotate({"A": ["absent"], "B": ["missing"]}, two_types)


def test_no_cell_is_typed_once_every_type_is_found_absent(two_types):
    prediction = annotate({"A": ["a1"], "B": ["b1"]}, two_types, sensitivity_cutoff=-1)

    assert set(prediction.labels) == {None}
