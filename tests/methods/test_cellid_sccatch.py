import numpy as np
import pandas as pd
import pytest
from panglaodb import panglaodb_lists
from recorded import (
    agreement,
    as_method_input,
    load_case,
    recorded_labels,
    recorded_markers,
    recorded_table,
)
from sklearn.metrics import adjusted_rand_score

from annobench.errors import NotApplicableError
from annobench.methods.ports import cellid, sccatch


def test_cellid_agrees_with_the_package():
    prediction = cellid.annotate(panglaodb_lists(), load_case("real-a")[1])
    assert agreement(prediction.labels, recorded_labels("real-a", "cellid-panglaodb")) >= 0.99
    best = recorded_table("real-a", "cellid-panglaodb.csv")["best_score"]
    assert np.mean(np.abs(prediction.confidence - best) < 0.01) >= 0.99


@pytest.mark.parametrize("n_cells", [52, 300])
def test_the_sparse_analysis_equals_that_of_the_stacked_matrix(n_cells):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.5, 50, 220), (n_cells, 220))
    counts[:, 7] = 0
    query = as_method_input(counts, [f"g{gene}" for gene in range(220)])
    cells, genes, varying = cellid.correspondence_analysis(query)
    assert 7 not in varying

    values = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True))[:, varying]
    unit = ((values - values.min(axis=0)) / np.ptp(values, axis=0)).T
    stacked = np.vstack([unit, 1 - unit])
    vectors = np.linalg.svd(stacked / np.sqrt(stacked.sum(axis=1, keepdims=True)))[2][1:51].T
    dense_cells = np.sqrt(n_cells) * vectors
    dense_genes = unit @ dense_cells / unit.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(cells @ genes.T, dense_cells @ dense_genes.T, atol=5e-3)


def test_cellid_says_what_it_lacks():
    query = load_case("sim-hard")[1][:60].copy()
    with pytest.raises(NotApplicableError, match="10 markers"):
        cellid.annotate({"short": list(query.var_names[:9])}, query)
    with pytest.raises(NotApplicableError, match="200 genes"):
        cellid.annotate(recorded_markers("sim-hard"), query[:, :150].copy())


def test_sccatch_agrees_with_the_package_given_its_clusters():
    clusters = recorded_table("real-a", "sccatch-panglaodb.csv")["cluster"]
    query = load_case("real-a")[1]
    prediction = sccatch.label_clusters(panglaodb_lists(), query, pd.factorize(clusters)[0])
    assert agreement(prediction.labels, recorded_labels("real-a", "sccatch-panglaodb")) >= 0.995


def test_sccatch_clusters_as_seurat_does():
    recorded = recorded_table("real-a", "sccatch-panglaodb.csv")["cluster"]
    coarse, fine = (
        sccatch.annotate(panglaodb_lists(), load_case("real-a")[1], resolution).details["cluster"]
        for resolution in (0.5, 3)
    )
    assert adjusted_rand_score(recorded, coarse) >= 0.95
    assert fine.nunique() > coarse.nunique()


def test_sccatch_joins_ties_and_two_clusters_of_a_type_cancel():
    clusters = np.repeat([0, 1, 2], 10)
    query = as_method_input(np.array([[9, 0, 1], [0, 9, 1], [0, 9, 1]])[clusters], "abc")
    markers = {"Z": ["a"], "A": ["a", "c"], "B": ["b"]}
    labels = sccatch.label_clusters(markers, query, clusters).labels
    assert list(labels) == ["A, Z"] * 10 + [None] * 20
    with pytest.raises(NotApplicableError, match="no marker is higher"):
        sccatch.label_clusters({"B": ["b"]}, query, clusters)
    with pytest.raises(NotApplicableError, match="one cluster"):
        sccatch.label_clusters(markers, query, np.zeros(30, int))


def test_sccatch_tests_small_untied_clusters_exactly():
    # Two cells above five others: p is 1/21 exactly, which two above four (1/15) misses.
    counts = np.column_stack([[90, 80, 1, 2, 3, 4, 5], np.full(7, 100)])
    clusters = np.array([0, 0, 1, 1, 1, 1, 1])
    for n_cells, marks in ((7, True), (6, False)):
        query = as_method_input(counts[:n_cells], "ab")
        assert sccatch.cluster_markers(query, np.array([0]), clusters[:n_cells])[0, 0] == marks
