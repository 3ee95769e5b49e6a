import pandas as pd
import pytest

from annobench.bench.config.load import load_study
from annobench.bench.evaluate.ontology import ontology_tables
from annobench.errors import InputError
from annobench.labels.ontology import CellOntology, plain
from annobench.labels.ontology_names import NAMES

B_CELL, T_CELL = "CL:0000236", "CL:0000084"


@pytest.fixture(scope="module")
def ontology():
    return CellOntology({"my_b": B_CELL, "beta": None})


@pytest.mark.parametrize(
    ("name", "term", "source"),
    [
        ("B cells", B_CELL, "label"),
        ("t_cell", T_CELL, "label"),
        ("CL_0000236", B_CELL, "id"),
        ("Cardiomyocytes", "CL:0000746", "synonym"),
        # The ontology's own "alpha cell" is a neuron of the retina.
        ("Alpha cells", "CL:0000171", "model-labelled"),
        ("My B", B_CELL, "config"),
        ("Beta cells", None, "config"),
        ("Bm2 B cell", None, "ambiguous"),
        ("CD4- T cell", None, "not found"),
        ("B cells, T cells", None, "not found"),
        ("cells", None, "not found"),
    ],
)
def test_names_find_their_terms(ontology, name, term, source):
    assert ontology.find(name, {}) == (term, source)


def test_a_marker_files_id_comes_before_ours_and_after_the_configs(ontology):
    given = {"alpha": T_CELL, "my_b": T_CELL, "old": "CL:0000003"}
    found = [ontology.find(name, given)[0] for name in given]
    assert found == [T_CELL, B_CELL, "CL:0000000"]


def test_the_built_in_names_are_distinct_and_their_terms_current(ontology):
    assert not [term for term in NAMES if ontology.terms[term]["deprecated"]]
    keys = [plain(name) for names in NAMES.values() for name in names]
    assert len(keys) == len(set(keys))


def test_every_cell_has_one_relation():
    pairs = [
        ("B", "B cells", 1),
        ("CD4 T", "T cells", 2),
        ("B", "B cells naive", 3),
        ("B", "T cells", 4),
        ("B", "", 5),
        ("B", "cluster 7", 6),
        ("H1975", "B cells", 3),
        ("H1975", "", 4),
    ]
    confusion = pd.DataFrame(pairs, columns=["truth", "label", "cells"])
    confusion = confusion.assign(dataset="d", markers="m", method="maca")
    shares = ontology_tables(confusion, {"m": {}}, {})["ontology"].iloc[0, 3:]
    assert (shares * 28).to_dict() == pytest.approx(
        {"exact": 1, "ancestor": 2, "descendant": 3, "unrelated": 4, "unassigned": 5}
        | {"label_unmapped": 6, "truth_unmapped": 7}
    )


def test_the_config_takes_only_real_ids():
    assert load_study({"ontology": {"B": "cl_0000236"}}).ontology == {"B": B_CELL}
    with pytest.raises(InputError, match=r"ontology\.B: 'CL:9999999' is no id"):
        load_study({"ontology": {"B": "CL:9999999"}})
