"""The steps that methods share: normalising, variable genes, markers, neighbours and PCA."""

import numpy as np
import pytest
from recorded import (
    CASES,
    as_method_input,
    case_folder,
    load_case,
    recorded_markers,
    recorded_table,
)
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu

from annobench.methods.calling import call_method
from annobench.methods.record import MethodSpec
from annobench.methods.steps.expression import log_normalised, pseudo_bulk, type_codes
from annobench.methods.steps.markers import contrast, rank_sum_p_values, top_markers
from annobench.methods.steps.neighbours import nearest
from annobench.methods.steps.pca import singular_vectors
from annobench.methods.steps.variable_genes import shared_variable_genes, variable_genes


def cells_of(values, labels=None, aligned=False):
    cells = as_method_input(values, [f"g{i}" for i in range(np.shape(values)[1])], labels)
    if aligned:
        cells.uns["values"] = "aligned"
    return cells


def test_log_normalising_follows_the_formula_for_any_count():
    counts = np.random.default_rng(0).choice([0, 0, 0.25, 1, 2, 2.5, 511, 512, 3e6], (12, 40))
    counts[3] = 0
    expected = np.log1p(1e4 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    cells, genes = cells_of(counts, ["b", "a"] * 6), np.array([7, 0, 39, 12])
    np.testing.assert_allclose(log_normalised(cells, genes, slice(2, 9)), expected[2:9, genes])
    np.testing.assert_allclose(pseudo_bulk(cells, genes)[0], expected[1::2, genes].mean(axis=0))


@pytest.mark.parametrize("case", CASES)
def test_variable_genes_are_seurats_but_for_ties_at_the_cut(case):
    reference, _ = load_case(case)
    recorded = (case_folder(case) / "vst-genes.txt").read_text().split()
    found = list(reference.var_names[variable_genes(reference)])
    assert len(found) == 2000
    assert found[:20] == recorded[:20]
    differing = reference[:, sorted(set(found) ^ set(recorded))].X.toarray()
    assert len({tuple(np.sort(counts)) for counts in differing.T}) <= 1


@pytest.mark.parametrize("n_cells", [1, 3, 30, 120])
@pytest.mark.parametrize("n_genes", [1, 8, 21, 25, 40, 300])
@pytest.mark.parametrize("level", [0.01, 0.1, 3])
def test_variable_genes_of_tiny_inputs_are_all_detected_genes_with_constant_ones_last(
    n_cells, n_genes, level
):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.gamma(0.6, level, n_genes), (n_cells, n_genes))
    counts[:, 0] = 2
    found = variable_genes(cells_of(counts))
    assert sorted(found) == list(np.flatnonzero(counts.any(axis=0)))
    constant = list(counts[:, found].var(axis=0) == 0)
    assert constant == sorted(constant)


def test_aligned_values_are_ranked_by_variance_and_matched_by_name():
    values = np.random.default_rng(0).normal(size=(200, 4)) * [1, 8, 2, 4] - [0, 0, 50, 0]
    reference = cells_of(values, aligned=True)
    assert list(variable_genes(reference)) == [1, 3, 2, 0]
    query = as_method_input(np.ones((1, 3)), ["g2", "g0", "g1"])
    in_reference, in_query = shared_variable_genes(reference, query, 3)
    assert (list(in_reference), list(in_query)) == ([1, 2], [2, 0])


@pytest.mark.parametrize("case", CASES)
def test_markers_are_seurats(case):
    reference, _ = load_case(case)
    assert top_markers(reference) == recorded_markers(case)


def test_a_record_can_ask_for_stricter_markers():
    reference, query = load_case("sim-hard")
    recorded = recorded_table("sim-hard", "markers-top10.csv")
    recorded = recorded.merge(recorded_table("sim-hard", "markers-all.csv.gz"))
    passing = recorded[recorded["avg_log2FC"] >= 0.9]
    spec = MethodSpec(python="own.py:annotate", needs="markers", marker_log2_fold_change=0.9)
    given = {}

    def annotate(markers, query):
        given.update(markers)
        return [None] * query.n_obs

    call_method(spec, annotate, reference=reference, markers=None, query=query, seed=0)

    assert len(passing) < len(recorded)
    assert given == dict(passing.groupby("cluster")["gene"].agg(list))


def test_every_marker_has_seurats_statistics():
    reference, _ = load_case("sim-hard")
    recorded = recorded_table("sim-hard", "markers-all.csv.gz")
    found = top_markers(reference, reference.n_vars)
    assert {name: set(genes) for name, genes in found.items()} == dict(
        recorded.groupby("cluster")["gene"].agg(set)
    )
    codes, types = type_codes(reference)
    rows = types.get_indexer(recorded["cluster"])
    columns = reference.var_names.get_indexer(recorded["gene"])
    genes, places = np.unique(columns, return_inverse=True)
    p_values = rank_sum_p_values(reference, codes, genes)[rows, places]
    np.testing.assert_allclose(p_values, recorded["p_val"], rtol=1e-4)
    shares = contrast(reference, codes).share_outside[rows, columns]
    np.testing.assert_allclose(shares, recorded["pct.2"], atol=0.0011)


def test_rank_sum_test_places_zeros_between_negative_and_positive_values():
    values = np.random.default_rng(0).integers(-2, 4, (60, 5))
    codes = np.arange(60) % 3
    found = rank_sum_p_values(cells_of(values, aligned=True), codes, np.arange(5))
    expected = [mannwhitneyu(values[codes == c], values[codes != c]).pvalue for c in range(3)]
    np.testing.assert_allclose(found, expected)


def test_markers_pass_over_insignificant_genes_keep_ties_and_leave_out_tiny_types():
    counts = np.full((62, 13), 10)
    counts[:2, :10] = 5000  # the largest fold changes, but from two cells alone
    counts[:, 10:12] = 0
    counts[:30, 10:12] = 20
    counts[:, 12] = 100_000 - counts[:, :12].sum(axis=1)
    labels = ["a"] * 30 + ["b"] * 30 + ["tiny"] * 2
    assert top_markers(cells_of(counts, labels), 1) == {"a": ["g10", "g11"]}
    assert top_markers(cells_of(counts, ["a"] * 62)) == {}


@pytest.mark.parametrize(("size", "k"), [(1, 1), (33, 33), (2500, 20)])
@pytest.mark.parametrize("separation", [0, 1e6])
def test_neighbours_are_exact_even_where_single_precision_is_not(size, k, separation):
    rng = np.random.default_rng(0)
    points, among = (
        rng.normal(size=(n, 7)) + separation * rng.integers(2, size=(n, 1)) for n in (300, size)
    )
    indices, distances = nearest(points, among, k)
    expected = cdist(points, among)
    np.testing.assert_array_equal(indices, np.argsort(expected, axis=1)[:, :k])
    np.testing.assert_allclose(distances, np.sort(expected, axis=1)[:, :k])


def test_equally_near_neighbours_keep_their_order():
    points = np.random.default_rng(0).integers(3, size=(1100, 3))
    expected = np.argsort(cdist(points, points), axis=1, kind="stable")[:, :60]
    np.testing.assert_array_equal(nearest(points, points, 60)[0], expected)


def test_neighbours_refuse_what_has_no_answer():
    with pytest.raises(ValueError, match="4 neighbours among 3"):
        nearest(np.eye(3), np.eye(3), 4)
    with pytest.raises(ValueError, match="missing"):
        nearest(np.full((1, 3), np.nan), np.eye(3), 1)


@pytest.mark.parametrize("shape", [(500, 320), (320, 500), (60, 40), (6, 40)])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-3), (np.float64, 1e-9)])
def test_singular_vectors_match_a_full_decomposition(shape, dtype, tolerance):
    matrix = np.random.default_rng(0).normal(size=shape)
    _, expected_values, expected = np.linalg.svd(matrix, full_matrices=False)
    values, vectors = singular_vectors(matrix.astype(dtype), 10)
    np.testing.assert_allclose(values, expected_values[:10], rtol=tolerance)
    np.testing.assert_allclose(np.abs(vectors), np.abs(expected[:10].T), atol=tolerance)


@pytest.mark.parametrize("rank", [0, 2])
def test_singular_vectors_beyond_the_rank_are_still_orthonormal(rank):
    rng = np.random.default_rng(0)
    values, vectors = singular_vectors(
        rng.normal(size=(400, rank)) @ rng.normal(size=(rank, 320)), 10
    )
    assert (values > 1e-3).sum() == rank
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(10), atol=1e-9)
