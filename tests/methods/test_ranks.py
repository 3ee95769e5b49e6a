import numpy as np
import pytest
from recorded import as_method_input
from scipy import stats

from annobench.methods.steps import ranks

KINDS = {
    "counts": lambda rng, shape: rng.poisson(1.0, shape),
    "reads": lambda rng, shape: rng.poisson(0.7, shape) * rng.integers(1, 10**6, shape),
    "fractional": lambda rng, shape: rng.poisson(1.0, shape) * rng.choice([0.3, 1, 1.5], shape),
    "aligned": lambda rng, shape: rng.normal(size=shape).round(1),
    "negative whole numbers": lambda rng, shape: rng.integers(-2, 3, shape),
}


@pytest.mark.parametrize("kind", KINDS)
def test_correlations_on_any_subset_equal_scipys(kind):
    rng = np.random.default_rng(0)
    values = KINDS[kind](rng, (12, 90))
    columns = rng.permutation(90)[:70]
    levels = ranks.cell_levels(as_method_input(values, map(str, range(90))), columns, slice(2, 12))
    values = values[2:, columns]
    profiles = rng.gamma(0.5, size=(3, 70)).round(1)
    in_use = (rng.random(values.shape) < 0.6) & (rng.random(70) < 0.8)
    scores = ranks.SortedProfiles(profiles).spearman(levels, in_use, np.ones((10, 3), bool))
    for cell, profile in np.ndindex(scores.shape):
        genes = np.flatnonzero(in_use[cell])
        expected = stats.spearmanr(values[cell, genes], profiles[profile, genes]).statistic
        profile_ranks = ranks.centred_ranks(profiles[profile, genes])
        together = ranks.spearman_on_genes(levels, np.arange(10), genes, profile_ranks)
        assert [scores[cell, profile], together[cell]] == pytest.approx([expected] * 2)


def test_constant_sides_are_undefined_and_unwanted_pairs_lose():
    levels = np.array([[0, 0, 0], [0, 1, 2]], np.int32)
    profiles = ranks.SortedProfiles(np.array([[1.0, 2, 3], [5, 5, 5], [3, 2, 1]]))
    wanted = np.array([[True, True, False]] * 2)
    scores = profiles.spearman(levels, np.ones((2, 3), bool), wanted)
    np.testing.assert_array_equal(scores, [[np.nan, np.nan, -np.inf], [1, np.nan, -np.inf]])


def test_top_positions_keep_the_order_of_ties():
    values = np.array([1, 3, 2, 3, 2, 2])
    assert ranks.top_positions(values, 4).tolist() == [1, 3, 2, 4]
    assert ranks.top_positions(values, 9).tolist() == [1, 3, 2, 4, 5, 0]
