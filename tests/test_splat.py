import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

from annobench import splat
from annobench.bench.simulate import splat_counts
from annobench.errors import InputError

SUMMARY = json.loads((Path(__file__).parent / "data" / "splatter-summary.json").read_bytes())
SMALL = {"n_cells": 120, "n_genes": 300, "group_prob": [0.3, 0.3, 0.3, 0.1]}


def quantiles(values):
    return np.quantile(values, SUMMARY["quantile_probabilities"])


def summarise_counts(matrix):
    counts = matrix.toarray()
    means, variances = counts.mean(axis=0), counts.var(axis=0, ddof=1)
    edges = np.array(SUMMARY["mean_bin_edges"], dtype=float)
    bins = [(means > low) & (means <= high) for low, high in pairwise(edges)]
    zero_shares = (counts == 0).mean(axis=0)
    return {
        "zero_fraction": zero_shares.mean(),
        "gene_mean_quantiles": quantiles(means),
        "library_size_quantiles": quantiles(counts.sum(axis=1)),
        "genes_detected_per_cell_quantiles": quantiles(matrix.getnnz(axis=1)),
        "genes_per_mean_bin": [genes.sum() for genes in bins],
        "median_variance_to_mean_by_mean_bin": [
            np.median(variances[genes] / means[genes]) for genes in bins
        ],
        "mean_zero_fraction_by_mean_bin": [zero_shares[genes].mean() for genes in bins],
    }


def summarise(cells):
    factors = cells.var.filter(like="de_factor").to_numpy().T
    outliers = cells.var["outlier_factor"]
    return {
        "group_sizes": [
            (cells.obs["cell_type"] == f"Group{k + 1}").sum() for k in range(len(factors))
        ],
        "base_gene_mean_quantiles": quantiles(cells.var["base_mean"]),
        "model_gene_mean_quantiles": quantiles(cells.var["mean"]),
        "outlier_share": (outliers != 1).mean(),
        "outlier_factor_quantiles": quantiles(outliers[outliers != 1]),
        "expected_library_size_quantiles": quantiles(cells.obs["expected_library_size"]),
        "de_share": (factors != 1).mean(axis=1),
        "de_down_share": (factors < 1).sum(axis=1) / (factors != 1).sum(axis=1),
        "de_factor_quantiles": [quantiles(group[group != 1]) for group in factors],
        "share_of_nonzero_true_counts_dropped": 1 - cells.X.nnz / cells.layers["true"].nnz,
        "true_counts": summarise_counts(cells.layers["true"]),
        "counts": summarise_counts(cells.X),
    }


def as_vector(summary, like):
    if isinstance(like, dict):
        return np.concatenate([as_vector(summary[name], like[name]) for name in like])
    return np.array(summary, dtype=float).ravel()


@pytest.mark.parametrize("name", SUMMARY["sets"])
def test_matches_splatter_within_the_spread_between_seeds(name):
    recorded = SUMMARY["sets"][name]
    given = recorded["parameters"]
    settings = {
        "n_cells": given["nCells"],
        "n_genes": given["nGenes"],
        "group_prob": given["group.prob"],
        "de_prob": given["de.prob"],
        "de_fac_scale": given["de.facScale"],
    }
    runs = [summarise(splat(seed=seed, **settings)) for seed in range(5)]
    ours = np.array([as_vector(run, runs[0]) for run in runs])
    theirs = np.array([as_vector(run, runs[0]) for run in recorded["runs"]])
    gap = np.abs(ours.mean(axis=0) - theirs.mean(axis=0))
    spread = np.sqrt((ours.var(axis=0, ddof=1) + theirs.var(axis=0, ddof=1)) / 2)
    # With five seeds a side, chance puts 1.3% of statistics past 2 spreads and 0.005% past 5.
    assert np.mean(gap > 2 * spread) < 0.05
    assert (gap <= 5 * spread).all()


@pytest.mark.parametrize("mean", [0.05, 1, 12, 39, 41, 500])
def test_counts_and_dropout_follow_the_model_as_splatter_draws_it(mean):
    size = 200_000
    cells = splat(
        n_cells=size // 1000, n_genes=1000, mean_shape=1e12, out_prob=0, de_prob=0,
        lib_loc=np.log(1000 * mean), lib_scale=0, bcv_df=1e12,
    )  # fmt: skip
    rng = np.random.default_rng(1)
    bcv = 0.1 + 1 / np.sqrt(mean)
    rates = rng.gamma(1 / bcv**2, mean * bcv**2, size)
    true = rng.poisson(rates)
    observed = true * (rng.random(size) >= special.expit(-0.5 * (np.log(rates) - 1)))
    for ours, direct in ((cells.layers["true"], true), (cells.X, observed)):
        assert stats.ks_2samp(ours.toarray().ravel(), direct, method="asymp").pvalue > 0.001


@pytest.mark.parametrize("shape", [1, 1.4, 30])
def test_gamma_draws_have_the_right_distribution(shape):
    draws = splat_counts.standard_gamma(np.random.default_rng(0), np.full(300_000, float(shape)))
    assert stats.kstest(draws, "gamma", args=(shape,), method="asymp").pvalue > 0.001


@pytest.mark.parametrize("shape", [-3, -0.5, -0.0, 0, 0.7])
def test_dropout_is_exactly_logistic_in_the_log_rate(shape):
    rng = np.random.default_rng(0)
    levels, rates = rng.random(100_000), rng.lognormal(0, 3, 100_000)
    expected = levels >= special.expit(shape * (np.log(rates) - 1))
    assert (splat_counts.survives_dropout(levels, rates, 1, shape) == expected).all()


def test_counts_are_canonical_sparse_integers_and_dropout_only_removes():
    cells = splat(**SMALL)
    for matrix in (cells.X, cells.layers["true"]):
        assert (matrix.format, matrix.dtype, matrix.indices.dtype) == ("csr", np.int32, np.int32)
        assert matrix.has_canonical_format
        assert matrix.data.min() > 0
    observed, true = cells.X.toarray(), cells.layers["true"].toarray()
    assert ((observed == true) | (observed == 0)).all()
    assert (splat(**SMALL, dropout_mid=None).X.toarray() == true).all()


def test_counts_depend_on_the_seed_and_not_on_threads(monkeypatch):
    def counts(threads, seed):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        return splat(n_cells=400, n_genes=3000, seed=seed).X

    assert (counts(1, seed=1) != counts(3, seed=1)).nnz == 0
    assert (counts(1, seed=1) != counts(1, seed=2)).nnz > 0


def test_one_seed_keeps_groups_means_and_de_genes_across_scales():
    weak, strong = (splat(**SMALL, seed=4, de_fac_scale=scale) for scale in (0.1, 0.8))
    assert weak.obs.equals(strong.obs)
    assert weak.var["mean"].equals(strong.var["mean"])
    small, large = (np.log(cells.var.filter(like="de_factor").values) for cells in (weak, strong))
    assert (np.sign(small) == np.sign(large)).all()
    assert np.abs(large).sum() > 3 * np.abs(small).sum()


def test_an_empty_group_is_no_category_and_weights_are_rescaled():
    cells = splat(n_cells=50, n_genes=20, group_prob=[2, 0, 2])
    assert list(cells.obs["cell_type"].cat.categories) == ["Group1", "Group3"]


def test_a_matrix_of_zeros_keeps_its_shape():
    counts = splat(n_cells=3, n_genes=5, lib_loc=-30).X
    assert (counts.shape, counts.nnz) == ((3, 5), 0)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"de_scale": 1}, "did you mean 'de_fac_scale'"),
        ({"de_prob": [0.1, 0.2]}, "de_prob has 2 values but group_prob has 4"),
        ({"de_prob": 30}, "de_prob: .* less than or equal to 1"),
        ({"group_prob": [0, 0]}, "at least one value above 0"),
        ({"n_cells": 0}, "n_cells"),
        ({"dropout_mid": float("nan")}, "dropout_mid: .*finite"),
        ({"lib_loc": 60_000}, "log scale"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_parameters_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        splat(**SMALL | mistake)
