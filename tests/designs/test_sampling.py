import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from annobench.bench.tasks import sampling

seeded = settings(derandomize=True, max_examples=40, deadline=None)
label_lists = st.lists(st.sampled_from("abcde"), min_size=1, max_size=80).map(pd.Series)
generators = st.integers(0, 99).map(np.random.default_rng)


@seeded
@given(label_lists, st.integers(2, 7), generators)
def test_folds_are_complete_stratified_and_even(labels, folds, rng):
    fold = sampling.stratified_folds(labels, folds, rng)
    counts = pd.crosstab(labels, fold).reindex(columns=range(folds), fill_value=0)
    assert counts.to_numpy().sum() == len(labels)
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all()
    assert counts.sum().max() - counts.sum().min() <= 1


@seeded
@given(label_lists, st.floats(0, 1), generators)
def test_a_smaller_reference_keeps_every_type(labels, share, rng):
    kept = sampling.stratified_sample(labels, share, rng)
    assert len(set(kept)) == len(kept)
    for name, size in labels.value_counts().items():
        assert (labels[kept] == name).sum() == max(1, round(share * size))


@seeded
@given(st.lists(st.integers(0, 9), min_size=1, max_size=50), st.integers(1, 60), generators)
def test_genes_are_drawn_once_and_only_if_expressed(totals, count, rng):
    totals = np.array([1, *totals])
    kept = sampling.sample_genes(totals, count, rng)
    assert len(set(kept)) == len(kept) == min(count, np.count_nonzero(totals))
    assert totals[kept].all()


def test_a_gene_weighs_as_much_as_its_total_is_common():
    rng, totals = np.random.default_rng(0), np.array([1, 1, 1, 50])
    draws = [sampling.sample_genes(totals, 1, rng)[0] for _ in range(2000)]
    assert np.mean(np.array(draws) == 3) == pytest.approx(1 / 10, abs=0.02)


@seeded
@given(st.floats(0, 1), st.sampled_from([1, 0.37]), generators)
def test_thinning_keeps_its_share_and_adds_nothing(share, unit, rng):
    counts = sparse.csr_matrix(rng.poisson(3, (200, 100)).astype(np.float32) * np.float32(unit))
    before = counts.copy()
    thinned = sampling.thin_counts(counts, share, rng)
    assert (before != counts).nnz == 0
    assert (counts - thinned).min() >= 0
    assert thinned.data.all()
    assert thinned.sum() / counts.sum() == pytest.approx(share, abs=0.02)


@seeded
@given(label_lists, st.floats(0, 1), generators)
def test_mislabelling_changes_exactly_its_share(labels, share, rng):
    labels = pd.Categorical(["x", *labels])
    changed = np.asarray(sampling.mislabel(labels, share, rng)) != np.asarray(labels)
    assert changed.sum() == round(share * len(labels))
