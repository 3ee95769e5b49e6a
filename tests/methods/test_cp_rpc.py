from unittest import mock

import numpy as np
import pytest
from recorded import CASES, agreement, as_method_input, load_case, recorded_labels, recorded_table

from annobench.errors import InputError, NotApplicableError
from annobench.methods.ports import cp, rpc, rpc_huber
from annobench.methods.ports.cp_signature import signature
from annobench.methods.ports.rpc_huber import median_near

PORTS = {"cp": cp.annotate, "rpc": rpc.annotate}
GENES = [f"g{i}" for i in range(200)]
both = pytest.mark.parametrize("name", PORTS)


def three_types():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.repeat(rng.gamma(1, 4, (3, len(GENES))), 20, axis=0))
    return counts, np.repeat(["a", "b", "c"], 20)


@both
@pytest.mark.parametrize("case", CASES)
def test_labels_and_weights_are_epidishs(name, case):
    prediction = PORTS[name](*load_case(case))
    assert agreement(prediction.labels, recorded_labels(case, name)) >= 0.995
    recorded = recorded_table(case, f"{name}.csv")[prediction.scores.columns]
    # On real-a, one of the 2,000 genes differs: rounding error breaks a tie at the cut.
    np.testing.assert_allclose(prediction.scores, recorded, atol=2e-3 if case == "real-a" else 1e-5)


@both
def test_a_cell_without_counts_gets_no_type(name):
    counts, labels = three_types()
    query = as_method_input([counts[0], 0 * counts[0], counts[-1]], GENES)
    prediction = PORTS[name](as_method_input(counts, GENES, labels), query)
    assert list(prediction.labels) == ["a", None, "c"]
    assert not prediction.scores.iloc[1].any()


@both
def test_dependent_profiles_are_refused(name):
    counts, labels = three_types()
    counts[40:] = counts[:20]
    cells = as_method_input(counts, GENES, labels)
    with pytest.raises(NotApplicableError, match="linearly dependent"):
        PORTS[name](cells, cells)


@both
@pytest.mark.parametrize("shared", [0, 2])
def test_fewer_genes_than_types_are_refused(name, shared):
    counts, labels = three_types()
    query = as_method_input(counts[:, : shared + 1], [*GENES[:shared], "other"])
    with pytest.raises(NotApplicableError, match=f"has {shared} of"):
        PORTS[name](as_method_input(counts, GENES, labels), query)


@both
def test_aligned_values_are_used_as_they_are(name):
    profiles = np.random.default_rng(0).normal(size=(3, len(GENES)))
    mixtures = np.array([[0.7, 0.3, 0], [0.1, 0.1, 0.8]])
    reference = as_method_input(profiles, GENES, ["a", "b", "c"])
    query = as_method_input(mixtures @ profiles, GENES)
    reference.uns["values"] = query.uns["values"] = "aligned"
    np.testing.assert_allclose(PORTS[name](reference, query).scores, mixtures, atol=1e-6)


def test_n_genes_sets_the_size_of_the_signature():
    counts, labels = three_types()
    cells = as_method_input(counts, GENES, labels)
    assert signature(cells, cells, 50)[0].shape == (50, 3)
    for wrong in (0, -5, 2.5, "many"):
        with pytest.raises(InputError, match="n_genes"):
            signature(cells, cells, wrong)


@pytest.mark.parametrize("exchanges", [1, cp.EXCHANGES])
@pytest.mark.parametrize("n_types", [2, 6, 50])
def test_cp_weights_are_optimal(n_types, exchanges, monkeypatch):
    monkeypatch.setattr(cp, "EXCHANGES", exchanges)
    rng = np.random.default_rng(0)
    profiles = rng.gamma(1, 1, (80, 1)) + rng.normal(0, 0.05, (80, n_types))
    cells = rng.dirichlet(np.ones(n_types), 100) @ profiles.T * rng.uniform(0, 2, (100, 1))
    cells += rng.normal(0, 0.1, cells.shape)
    weights = cp.mixture_weights(profiles, cells)
    assert weights.min() >= 0
    assert weights.sum(axis=1).max() <= 1 + 1e-12
    # At the optimum, no step towards a corner of the allowed region goes downhill.
    slopes = (weights @ profiles.T - cells) @ profiles
    assert ((weights * slopes).sum(axis=1) - slopes.min(axis=1, initial=0)).max() < 1e-8


@pytest.mark.parametrize("length", [1, 2, 25, 400, 401])
@pytest.mark.parametrize("guess", [0, 1e-9, 0.5, 0.7, 1, 1e9])
def test_the_median_is_exact_whatever_the_guess(length, guess):
    spread = np.random.default_rng(0).exponential(size=length)
    for sizes in (spread, spread.round(), spread**20, 0 * spread, np.arange(length) % 2.0):
        assert median_near(sizes, guess, np.empty(length)) == np.median(sizes)


@pytest.mark.parametrize("seed", range(5))
def test_a_fit_that_shrinks_to_rounding_keeps_its_one_real_coefficient(seed):
    rng = np.random.default_rng(seed)
    design = np.column_stack([np.ones(400), rng.random((400, 4)), np.zeros(400)])
    design[:2, -1] = rng.uniform(1, 2, 2)  # a type with genes of its own, which the cell has
    cell = np.zeros(400)
    cell[:40] = rng.uniform(1, 3, 40)
    basis, triangle = np.linalg.qr(design)
    with mock.patch.object(rpc_huber, "TOLERANCE", 0):  # so that it goes on, as slow cells do
        fit = rpc_huber.huber_regressions.py_func(np.ascontiguousarray(basis.T), cell[None])
    *others, own = np.linalg.solve(triangle, fit[0])
    ratios = cell[:2] / design[:2, -1]
    assert ratios.min() - 1e-3 <= own <= ratios.max() + 1e-3
    assert np.abs(others).max() < 1e-9
