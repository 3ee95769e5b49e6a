import numpy as np
import pandas as pd
import pytest
from maca_runs import annotate
from panglaodb import labelled_query, panglaodb_lists
from recorded import as_method_input, load_case, recorded_markers, shared
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score

from annobench.errors import InputError, NotApplicableError
from annobench.genes.panel import Panel
from annobench.methods.contract import Prediction
from annobench.methods.maca import clusterings, released, scores
from annobench.methods.maca.consensus import label_clusters, vote
from annobench.methods.maca.evidence import Scorer, entries_of, weighted
from annobench.methods.maca.method import Maca
from annobench.methods.maca.released import weigh_evidence
from annobench.methods.steps.marker_sets import MarkerSets


@pytest.fixture
def simulated():
    return recorded_markers("sim-hard"), load_case("sim-hard")[1]


def own_evidence(markers, query, score):
    return Scorer(weighted(entries_of(Panel(markers)), query.var_names), query, score)(query)


@pytest.mark.parametrize("weigh", [weigh_evidence, own_evidence])
def test_pliner_scores_equal_the_packages_to_five_digits(weigh):
    recorded = pd.read_csv(shared("originals/real-a/maca-scores.csv.gz"), index_col=0)
    evidence = weigh(panglaodb_lists(), labelled_query("real-a"), "pliner")
    ours = pd.DataFrame(evidence.scores, columns=evidence.types)
    assert weigh is own_evidence or list(ours) == list(recorded)
    np.testing.assert_allclose(ours[recorded.columns], recorded, rtol=5.1e-5)


@pytest.mark.parametrize("name", ["real-a", "pancreas_baron_human", "cellbench_5cl_celseq2"])
def test_released_gives_every_label_from_the_recorded_clusterings(name):
    recorded = pd.read_csv(shared(f"originals/{name}/maca-panglaodb.csv"))
    evidence = weigh_evidence(panglaodb_lists(), labelled_query(name), "pliner")
    nine = list(recorded.filter(like="res").to_numpy().T)
    winners, _ = vote(label_clusters(evidence.decision, nine, 0.5, released=True))
    assert list(evidence.types[evidence.decision.argmax(axis=1)]) == list(recorded["label1"])
    assert list(evidence.types[winners]) == list(recorded["label"])


@pytest.mark.parametrize(("name", "least"), [("real-a", 0.89), ("pancreas_baron_human", 0.86)])
def test_agreement_with_the_authors(name, least):
    query = labelled_query(name)
    runs = [annotate(panglaodb_lists(), query, seed=seed).labels.astype(str) for seed in (0, 2, 3)]
    assert np.mean([adjusted_rand_score(query.obs["cell_type"], run) for run in runs]) >= least


@pytest.mark.parametrize("n_cells", [1, 2, 21, 90])
def test_scores_equal_their_dense_definitions(n_cells, monkeypatch):
    monkeypatch.setattr(scores, "BLOCK_CELLS", 16)
    rng = np.random.default_rng(n_cells)
    counts = rng.poisson(np.geomspace(0.02, 20, 30), (n_cells, 30))
    query = as_method_input(counts, [f"g{gene}" for gene in range(30)])
    lists = [np.arange(0, 30, 3), np.arange(12), np.arange(25, 30)]
    markers = {str(name): [*query.var_names[genes], "absent"] for name, genes in enumerate(lists)}
    sets = MarkerSets.find(markers, query.var_names)
    values = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True))
    tf_idf = np.zeros_like(values)
    tf_idf[:, sets.columns] = TfidfTransformer().fit_transform(values[:, sets.columns]).toarray()
    tf_idf[tf_idf <= 0.25 * np.quantile(tf_idf, 0.95, axis=0)] = 0

    def weighted_sums(matrix):
        return np.transpose([matrix[:, g].sum(1) * (matrix[:, g] > 0).mean(1) for g in lists])

    shares = values / values.sum(axis=1, keepdims=True)
    for name, matrix in {"pliner": tf_idf, "cim": values, "ding": shares}.items():
        found = scores.SCORES[name](query, sets).weighted
        np.testing.assert_allclose(found, weighted_sums(matrix), rtol=1e-5)


def test_aucell_averages_ties_and_ignores_undetected_genes():
    counts = np.zeros((3, 60))  # the top 5% are three genes, with areas 3, 2 and 1
    counts[0, :4] = 9, 8, 7, 6
    counts[1, :5] = 1, 4, 4, 4, 9
    query = as_method_input(counts, [f"g{gene}" for gene in range(60)])
    sets = MarkerSets.find({"a": ["g0", "g1"], "b": ["g2", "g3"]}, query.var_names)
    expected = np.array([[3 + 2, 1], [1, 2], [0, 0]]) / 5
    np.testing.assert_allclose(scores.aucell(query, sets).values, expected, rtol=1e-6)


def test_neighbours_are_exact_while_every_group_is_searched(monkeypatch):
    monkeypatch.setattr(clusterings, "BLOCK_CELLS", 300)
    points = np.random.default_rng(0).normal(size=(1200, 8))
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    exact = np.argsort(-unit @ unit.T, axis=1)[:, 1:5]
    np.testing.assert_array_equal(clusterings.cosine_neighbours(points, 4, seed=0), exact)


def test_the_approximate_search_finds_nearly_all_neighbours(monkeypatch):
    query = labelled_query("pbmc_zheng_sorted")
    points = weigh_evidence(panglaodb_lists(), query, "pliner").scores
    exact = clusterings.cosine_neighbours(points, 9, seed=0)
    monkeypatch.setattr(clusterings, "GROUP_CELLS", 6)  # as many groups as 300,000 cells have
    found = clusterings.cosine_neighbours(points, 9, seed=0)
    recall = (found[:, :, None] == exact[:, None, :]).any(axis=1).mean()
    assert 0.9 < recall < 1


def test_only_released_gives_the_last_cluster_the_first_cells_type():
    decision = np.eye(2)[[0, 0, 0, 1, 1]]
    clusters = [np.array([0, 0, 0, 1, 1])]
    assert label_clusters(decision, clusters, 0.5, False).ravel().tolist() == [0, 0, 0, 1, 1]
    assert label_clusters(decision, clusters, 0.5, True).ravel().tolist() == [0] * 5


def test_a_split_cluster_takes_its_most_nominated_type_or_none():
    decision = 3 * np.eye(6)
    decision[:4, 5] = 1
    cluster = [np.zeros(6, int)]
    assert set(label_clusters(decision, cluster, 0.5, False).ravel()) == {5}
    assert set(label_clusters(decision, cluster, 0.9, False).ravel()) == {-1}


def test_a_tie_in_nominations_goes_to_the_higher_score():
    decision = np.array([[5, 4, 1], [1, 5, 4], [1, 4, 5]], float)
    assert set(label_clusters(decision, [np.zeros(3, int)], 0.5, False).ravel()) == {1}


def test_no_type_votes_like_any_label_and_the_earliest_wins_a_tie():
    winners, votes = vote(np.array([[2, -1, -1, 1], [3, 0, 0, 3]]))
    assert (winners.tolist(), votes.tolist()) == ([-1, 3], [2, 2])


@pytest.mark.parametrize("score", scores.SCORES)
def test_a_type_without_markers_changes_nothing(simulated, score):
    markers, query = simulated
    plain = annotate(markers, query, score)
    padded = annotate({"Absent": list("vwxyz"), **markers}, query, score)
    pd.testing.assert_frame_equal(plain.scores, padded.scores)
    assert list(plain.labels) == list(padded.labels)


def test_in_released_a_type_without_markers_switches_weighting_off(simulated):
    markers, query = simulated
    plain = weigh_evidence(markers, query, "pliner")
    padded = weigh_evidence({**markers, "Absent": list("vwxyz")}, query, "pliner")
    assert not np.array_equal(plain.decision, plain.scores)
    np.testing.assert_array_equal(padded.decision, plain.scores)


def test_the_vote_filter_removes_only_the_less_certain(simulated):
    every, strict = annotate(*simulated), annotate(*simulated, min_votes=7)
    votes = every.details["votes"].to_numpy()
    assert 0 < (votes < 7).sum() < len(votes)
    assert list(strict.labels) == list(np.where(votes >= 7, every.labels, None))
    np.testing.assert_allclose(every.confidence, votes / 9 * pd.notna(every.labels))


def test_short_lists_work_and_a_cell_without_markers_gets_no_type():
    counts = np.repeat([[5, 3, 0, 1], [0, 0, 4, 1], [0, 0, 0, 1], [0, 0, 0, 0]], [12, 12, 1, 1], 0)
    query = as_method_input(counts, "abcd")
    markers = {"A": ["a", "b"], "C": ["c"]}
    assert list(annotate(markers, query).labels) == ["A"] * 12 + ["C"] * 12 + [None] * 2
    assert list(annotate(markers, query[:1].copy()).labels) == ["A"]
    assert list(annotate(markers, query[24:].copy()).labels) == [None] * 2
    with pytest.raises(NotApplicableError, match="5 to 300 of its markers"):
        released.annotate(markers, query)


@pytest.mark.parametrize(
    "params",
    [
        {"score": "plinr"},
        {"consensus_threshold": 50},
        {"consensus_threshold": "half"},
        {"min_votes": 7 / 9},
        {"min_votes": 10},
        {"resolutions": []},
        {"resolutions": "1,2"},
        {"neighbours": [1, 5]},
    ],
)
def test_a_bad_parameter_is_named(simulated, params):
    with pytest.raises(InputError, match=next(iter(params))):
        annotate(*simulated, **params)


def test_a_lacking_gene_tells_apart_types_with_the_same_markers():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 60)
    rates = np.full((120, 20), 3.0)
    rates[:, 2], rates[:, 3] = np.where(truth, 8, 0.05), np.where(truth, 0.05, 8)
    query = as_method_input(rng.poisson(rates), [f"g{gene}" for gene in range(20)])
    shown = {"first": ["g0", "g1"], "second": ["g0", "g1"]}
    answer = annotate(Panel(shown, {"first": ["g2"], "second": ["g3"]}), query)
    assert list(answer.labels) == ["first"] * 60 + ["second"] * 60
    assert len(set(annotate(shown, query).labels)) == 1


def test_cells_outside_the_sample_are_named_and_a_type_that_it_lacks_is_found():
    rng, truth = np.random.default_rng(0), np.append(np.arange(600) % 3, [3, 3])
    rates = np.full((602, 100), 1.0)
    rates[:, :40] = np.where(np.arange(40) // 10 == truth[:, None], 8, 0.1)
    query = as_method_input(rng.poisson(rates), [f"g{gene}" for gene in range(100)])
    markers = {str(one): list(query.var_names[10 * one : 10 * one + 10]) for one in range(4)}
    fitted = Maca(markers, query[:150].copy(), reject=True)
    whole = fitted.predict(query.X)
    assert list(whole.labels) == list(map(str, truth))
    assert list(whole.details["status"]) == ["sure"] * 600 + ["doubtful"] * 2
    order = rng.permutation(602)
    parts = [fitted.predict(query.X[rows]) for rows in np.split(order, [1, 8, 300])]
    again = Prediction.joined(parts).take(np.argsort(order))
    pd.testing.assert_frame_equal(again.details, whole.details, check_exact=True)
    pd.testing.assert_frame_equal(again.scores, whole.scores, check_exact=True)
