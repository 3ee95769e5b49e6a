import numpy as np
import pandas as pd
import pytest
from recorded import (
    CASES,
    agreement,
    as_method_input,
    case_folder,
    load_case,
    recorded_labels,
    recorded_table,
)

from annobench import splat
from annobench.errors import NotApplicableError
from annobench.methods.ports.scid import method
from annobench.methods.ports.scid.mast import find_markers
from annobench.methods.ports.scid.mixture import classify


@pytest.mark.parametrize("case", CASES)
def test_labels_and_scores_are_the_packages(case):
    prediction = method.annotate(*load_case(case))

    assert agreement(prediction.labels, recorded_labels(case, "scid")) == 1
    scores = recorded_table(case, "scid.csv").iloc[:, 2:]
    np.testing.assert_allclose(prediction.scores[scores.columns], scores, atol=1e-3)


def test_markers_and_p_values_are_masts():
    reference, query = load_case("sim-hard")
    recorded = recorded_table("sim-hard", "scid-markers.csv").groupby("cluster")

    for (_, theirs), (columns, p_values) in zip(recorded, find_markers(reference), strict=True):
        ours = pd.Series(p_values, reference.var_names[columns])
        ours = ours[ours.index.isin(query.var_names)].rename(str.upper)
        assert set(ours.index) == set(theirs["gene"])
        np.testing.assert_allclose(ours[theirs["gene"]], theirs["p_val"], rtol=0.05, atol=1e-300)


def test_blocks_of_genes_give_the_same_scores(monkeypatch):
    whole = method.annotate(*load_case("sim-hard"))
    monkeypatch.setattr(method, "VALUES_PER_BLOCK", 800 * 25)

    np.testing.assert_allclose(method.annotate(*load_case("sim-hard")).scores, whole.scores)


def test_mixture_started_from_some_cells_separates_all():
    values = np.random.default_rng(0).normal(np.tile([0, 0, 12], 1000))

    assert list(classify(values, np.arange(500))) == [0, 0, 1] * 1000


def test_mixture_copes_with_tied_scores():
    values = np.append(np.zeros(190), np.random.default_rng(0).normal(9, 0.1, 10))

    components = classify(values, np.arange(200))

    assert not set(components[:190]) & set(components[190:])
    assert classify(np.ones(20), np.arange(20)) is None


def cells_of(rates, sizes):
    codes = np.repeat(range(len(sizes)), sizes)
    counts = np.random.default_rng(0).poisson(rates[codes])
    return as_method_input(counts, [f"gene{gene}" for gene in range(rates.shape[1])], codes)


def test_a_type_of_two_cells_is_never_predicted():
    cells = cells_of(np.random.default_rng(1).gamma(2, 5, (3, 100)), [60, 2, 60])

    assert set(method.annotate(cells, cells).labels) - {None} == {"0", "2"}


def test_types_without_markers_are_not_applicable():
    cells = cells_of(np.full((2, 50), 40), [50, 50])

    with pytest.raises(NotApplicableError, match="no type has a marker"):
        method.annotate(cells, cells)


def test_no_cell_matches_where_the_mixture_has_one_component():
    weak = {"group_prob": [1] * 5, "de_prob": 0.15, "de_fac_scale": 0.25}
    cells = splat(seed=1, n_genes=1500, n_cells=700, **weak)
    known, new = cells[300:], cells[:300]
    reference = as_method_input(known.layers["true"], cells.var_names, known.obs["cell_type"])
    labels = method.annotate(reference, as_method_input(new.X, cells.var_names)).labels

    recorded = pd.read_csv(case_folder("sim-hard").parent / "scid-weak-de.csv")["label"]
    assert [label or "unassigned" for label in labels] == list(recorded)
