from itertools import combinations

import numpy as np
import pytest
from recorded import CASES, agreement, as_method_input, load_case, recorded_labels, recorded_table
from sklearn.ensemble import RandomForestClassifier

from annobench.errors import NotApplicableError
from annobench.methods.ports.singlecellnet.forest import vote_shares
from annobench.methods.ports.singlecellnet.method import annotate, learn_features


@pytest.mark.parametrize("case", CASES)
def test_genes_and_pairs_are_the_packages_given_its_training_cells(case):
    reference, query = load_case(case)
    recorded = recorded_table(case, "singlecellnet-training.csv").groupby("kind")["value"].agg(list)
    cells = reference.obs_names.get_indexer(recorded["cell"])

    genes, pairs, _ = learn_features(reference, cells, query.var_names)

    assert list(genes) == recorded["gene"]
    assert [f"{genes[first]}_{genes[second]}" for first, second in pairs] == recorded["pair"]


@pytest.mark.parametrize("case", CASES)
def test_labels_agree_with_the_package_as_it_does_with_itself(case):
    columns = ["label", "label_seed2", "label_seed3"]
    package = [recorded_labels(case, "singlecellnet", column) for column in columns]
    port = [annotate(*load_case(case), seed=seed).labels for seed in range(3)]

    with_itself = np.mean([agreement(*pair) for pair in combinations(package, 2)])
    with_port = np.mean([agreement(ours, theirs) for ours in port for theirs in package])
    assert with_port >= with_itself - 0.03


def test_forest_votes_like_scikit_learns():
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=2400)
    features = rng.random((2400, 36)) < rng.uniform(0.25, 0.75, (3, 36))[classes]
    forest = RandomForestClassifier(300, random_state=0).fit(features[:200], classes[:200])

    shares = vote_shares(features[:200], classes[:200], features[200:], 1000, rng)

    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert np.abs(shares - forest.predict_proba(features[200:])).mean() < 0.03


def test_the_seed_decides_the_votes():
    first, again, other = (annotate(*load_case("sim-hard"), seed=seed) for seed in (1, 1, 2))

    assert first.scores.equals(again.scores)
    assert not first.scores.equals(other.scores)


def small_case(sizes, n_genes):
    rng = np.random.default_rng(0)
    codes = np.repeat(range(len(sizes)), sizes)
    counts = rng.poisson(rng.gamma(2, 5, (len(sizes), n_genes))[codes])
    return as_method_input(counts, [f"gene_{gene}" for gene in range(n_genes)], codes)


def test_a_type_of_four_cells_is_never_predicted():
    cells = small_case([30, 4, 30], 200)

    prediction = annotate(cells, cells)

    assert not prediction.scores["1"].any()
    assert list(prediction.labels[:30]) + list(prediction.labels[34:]) == ["0"] * 30 + ["2"] * 30


@pytest.mark.parametrize(
    ("sizes", "n_genes", "reason"),
    [([30, 4], 200, "two types"), ([6, 6], 200, "10 training"), ([30, 30], 12, "gene pairs")],
)
def test_too_little_to_train_on_is_not_applicable(sizes, n_genes, reason):
    cells = small_case(sizes, n_genes)
    with pytest.raises(NotApplicableError, match=reason):
        annotate(cells, cells)
