import gzip
import json
from itertools import combinations, permutations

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
from scipy import stats

from annobench.errors import NotApplicableError
from annobench.methods.ports import chetah, scmap, singler, singler_legacy
from annobench.methods.ports.scmap_kmeans import kmeans
from annobench.methods.ports.scmap_search import CellIndex, search
from annobench.methods.steps.expression import log_normalised, pseudo_bulk, type_codes

PORTS = [singler, singler_legacy, chetah, scmap]
SCMAP_MODES = [(False, "scmap-cell"), (True, "scmap-cell-reject")]
GENES = [f"gene{number}" for number in range(300)]


def distinct_types(types=("A", "B", "C"), added=0):
    """A reference, a query and their common labels, with 40 cells of each type."""
    rng = np.random.default_rng(0)
    means = np.repeat(rng.gamma(0.5, 3, (len(types), len(GENES))), 40, axis=0)
    labels = np.repeat(types, 40)
    reference = as_method_input(rng.poisson(means) + added, GENES, labels)
    return reference, as_method_input(rng.poisson(means), GENES), labels


def stored_index(case):
    stored = json.loads(
        gzip.decompress((case_folder(case) / "scmap-cell-index.json.gz").read_bytes())
    )
    fields = ("genes", "centroids", "assignment")
    return CellIndex(*(np.array([chunk[name] for chunk in stored["chunks"]]) for name in fields))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("port", "params", "name", "column"),
    [
        (singler, {}, "singler", "label"),
        (singler, {"reject": True}, "singler", "pruned_label"),
        (singler_legacy, {}, "singler-legacy", "label"),
        (chetah, {}, "chetah", "label"),
        (chetah, {"reject": True}, "chetah-reject", "label"),
    ],
)
def test_gives_the_packages_labels_and_scores(case, port, params, name, column):
    prediction = port.annotate(*load_case(case), **params)
    assert agreement(prediction.labels, recorded_labels(case, name, column)) == 1
    recorded = recorded_table(case, f"{name}.csv")[prediction.scores.columns]
    np.testing.assert_allclose(prediction.scores, recorded, atol=1e-5)


@pytest.mark.parametrize("port", PORTS)
def test_odd_type_names_come_back_as_typed(port):
    names = {"A": "Node1", "B": "Unassigned", "C": "γδ T (CD4+)"}
    plain = port.annotate(*distinct_types(list(names))[:2]).labels
    odd = port.annotate(*distinct_types(list(names.values()))[:2]).labels
    assert list(odd) == [names[label] for label in plain]
    assert set(odd) == set(names.values())


@pytest.mark.parametrize("port", PORTS)
def test_threads_change_nothing(port, monkeypatch):
    monkeypatch.setattr(chetah, "CELLS_PER_BLOCK", 300)
    results = []
    for threads in (1, 3):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        results.append(port.annotate(*load_case("sim-hard")))
    assert agreement(results[0].labels, results[1].labels) == 1
    np.testing.assert_array_equal(results[0].confidence, results[1].confidence)


@pytest.mark.parametrize("port", PORTS)
def test_an_empty_cell_and_a_type_of_one_cell_are_taken(port):
    reference, query, labels = distinct_types(("A", "B", "C", "D"))
    query = as_method_input(np.vstack([query.X[:120].toarray(), np.zeros(300)]), GENES)
    prediction = port.annotate(reference[:121].copy(), query)
    assert agreement(prediction.labels[:120], labels[:120]) > 0.95
    assert np.isfinite(prediction.confidence).all()


@pytest.mark.parametrize(("port", "score"), [(singler, 0.5), (singler_legacy, 0)])
def test_singler_scores_a_constant_cell_as_its_package_does(port, score):
    reference, _, _ = distinct_types()
    prediction = port.annotate(reference, as_method_input(np.ones((1, 300)), GENES))
    assert prediction.scores.to_numpy().tolist() == [[score] * 3]
    assert prediction.labels.tolist() == ["A"]


@pytest.mark.parametrize("port", [singler, singler_legacy])
def test_singler_takes_aligned_values(port):
    def aligned(cells):
        shifted = log_normalised(cells, np.arange(cells.n_vars)) - 2
        cells = as_method_input(shifted, cells.var_names, cells.obs.get("cell_type"))
        cells.uns["values"] = "aligned"
        return cells

    counts = load_case("sim-hard")
    assert (
        agreement(port.annotate(*map(aligned, counts)).labels, port.annotate(*counts).labels) == 1
    )


@pytest.mark.parametrize("port", [singler, singler_legacy])
def test_singler_takes_two_types_but_not_identical_ones(port):
    reference, query, labels = distinct_types(("A", "B"))
    assert agreement(port.annotate(reference, query).labels, labels) == 1
    twins = as_method_input(reference.X[[0, 0]], GENES, ["A", "B"])
    with pytest.raises(NotApplicableError, match="differ between the reference's types"):
        port.annotate(twins, query)


def plain_legacy_label(profiles, cell, measured):
    def scores(types, base):
        length = round(base * (2 / 3) ** np.log2(len(types)))
        genes = set()
        for higher, lower in permutations(types, 2):
            difference = profiles[higher] - profiles[lower]
            best = np.argsort(-difference, kind="stable")[:length]
            genes.update(best[(difference[best] > 0) & measured[best]])
        ranks = stats.rankdata(np.vstack([cell, profiles[types]])[:, list(genes)], axis=1)
        return pd.Series(np.corrcoef(ranks)[0, 1:], index=types)

    latest = scores(list(range(len(profiles))), 500)
    while len(close := list(latest.index[latest >= latest.max() - 0.05])) > 1:
        latest = scores(close, 1000).sort_values(ascending=False).iloc[:-1]
    return close[0]


def test_legacy_tuning_over_many_close_types_equals_a_plain_implementation():
    rng = np.random.default_rng(0)
    means = rng.gamma(0.4, 2, 2500) * rng.lognormal(0, 0.2, (9, 2500))
    genes, measured = np.arange(2500).astype(str), rng.random(2500) < 0.8
    reference = as_method_input(rng.poisson(means.repeat(3, axis=0)), genes, np.repeat(range(9), 3))
    counts = rng.poisson(means.mean(axis=0), (12, 2500))
    labels = singler_legacy.annotate(
        reference, as_method_input(counts[:, measured], genes[measured])
    ).labels
    profiles = pseudo_bulk(reference, np.arange(2500))
    assert list(labels) == [str(plain_legacy_label(profiles, cell, measured)) for cell in counts]


@pytest.mark.parametrize("case", CASES)
def test_chetah_builds_the_packages_tree(case):
    reference, query = load_case(case)
    codes, types = type_codes(reference)
    profiles = pseudo_bulk(reference, np.flatnonzero(reference.var_names.isin(query.var_names)))
    tree = {
        (node, branch): list(types[members])
        for node, branches in enumerate(chetah.split_types(profiles, pd.unique(codes)))
        for branch, members in enumerate(branches, start=1)
    }
    recorded = recorded_table(case, "chetah-tree.csv").groupby(["node", "branch"])["cell_type"]
    assert tree == recorded.agg(list).to_dict()


def test_chetah_says_why_it_needs_more_types_or_genes():
    with pytest.raises(NotApplicableError, match="needs 3 types"):
        chetah.annotate(*distinct_types(("A", "B"))[:2])
    reference, query, _ = distinct_types()
    with pytest.raises(NotApplicableError, match="needs 200 genes"):
        chetah.annotate(reference, query[:, :199].copy())


@pytest.mark.parametrize("case", CASES)
def test_scmap_selects_the_packages_genes(case):
    reference, _ = load_case(case)
    recorded = (case_folder(case) / "scmap-features.txt").read_text().split()
    assert list(reference.var_names[scmap.select_genes(reference)]) == recorded


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("reject", "name"), SCMAP_MODES)
def test_scmap_is_exact_from_the_stored_index(case, reject, name):
    prediction = scmap.classify(stored_index(case), *load_case(case), reject)
    assert agreement(prediction.labels, recorded_labels(case, name)) == 1
    recorded = recorded_table(case, f"{name}.csv")["similarity"]
    np.testing.assert_allclose(prediction.confidence, recorded, atol=1e-5)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("reject", "name"), SCMAP_MODES)
def test_scmap_agrees_with_the_package_as_well_as_its_own_seeds_do(case, reject, name):
    theirs = [recorded_labels(case, name, f"label{seed}") for seed in ("", "_seed2", "_seed3")]
    ours = [scmap.annotate(*load_case(case), reject, seed).labels for seed in range(3)]
    with_itself = np.mean([agreement(*pair) for pair in combinations(theirs, 2)])
    with_port = np.mean([agreement(one, other) for one in ours for other in theirs])
    assert abs(with_port - with_itself) <= 0.03


def test_scmap_keeps_its_neighbours_in_unsorted_slots():
    strengths = np.array([5, 1, 9, 1, 6, 7, 8, 4, 3, 2, 1, 10, 1.5]) / 10
    index = CellIndex(np.array([["a"]]), strengths.reshape(1, -1, 1), np.arange(13)[None])
    neighbours, similarities = search(index, as_method_input([[3]], ["a"]))
    assert neighbours.tolist() == [[0, 11, 2, 12, 4, 5, 6, 7, 8, 9]]
    np.testing.assert_allclose(similarities, strengths[neighbours])


def test_scmap_says_why_it_cannot_run():
    with pytest.raises(NotApplicableError, match="selects genes by their zeros"):
        scmap.annotate(*distinct_types(added=1)[:2])
    reference, query, _ = distinct_types()
    with pytest.raises(NotApplicableError, match="needs 10 reference cells"):
        scmap.annotate(reference[::15].copy(), query)
    with pytest.raises(NotApplicableError, match="too few reference cells differ"):
        scmap.annotate(as_method_input(reference.X[[0, 40] * 20], GENES, ["A", "B"] * 20), query)
    with pytest.raises(NotApplicableError, match="none of the genes"):
        scmap.annotate(reference, as_method_input([[1]], ["other"]))


def test_kmeans_ends_where_no_single_move_lowers_the_sum_of_squares():
    rng = np.random.default_rng(0)
    points = rng.poisson(0.5, (1500, 10)) * rng.random((1500, 10))
    centres, clusters = kmeans(points, 38, rng)
    sizes = np.bincount(clusters)
    squares = ((points[:, None] - centres) ** 2).sum(axis=2)
    own = np.arange(1500), clusters
    saved = squares[own] * sizes[clusters] / np.maximum(sizes[clusters] - 1, 1)
    squares[own] = np.inf
    assert ((squares * sizes / (sizes + 1)).min(axis=1) >= saved - 1e-5).all()
