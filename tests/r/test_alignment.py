from functools import cache

import numpy as np
import pytest
from r_packages import require_r
from recorded import agreement, as_method_input

from annobench.bench.tasks.alignment import align
from annobench.errors import NotApplicableError
from annobench.methods.r_function import load
from annobench.methods.record import built_in_methods

GENES = [f"gene_{number}" for number in range(300)]


def two_batches(n_query):
    """Three clear types. The query has a batch effect, and fewer genes, in reverse order."""
    rng = np.random.default_rng(0)
    means = rng.gamma(4, 3, 300) * rng.lognormal(0, 0.8, (3, 300))
    types = rng.integers(3, size=150), rng.integers(3, size=n_query)
    batch = rng.lognormal(0, 0.6, 300)
    return (
        as_method_input(rng.poisson(means[types[0]]), GENES, types[0]),
        as_method_input(rng.poisson(means[types[1]] * batch)[:, :9:-1], GENES[:9:-1], types[1]),
    )


@cache
def aligned_batches():
    # Under Seurat's default k.filter of 200 and k.weight of 100.
    return align(*two_batches(80), seed=1)


def test_alignment_removes_the_batch_effect():
    require_r("Seurat")
    before, after = two_batches(80), aligned_batches()
    for given, aligned in zip(before, after, strict=True):
        assert aligned.obs.equals(given.obs)
        assert list(aligned.var_names) == GENES[10:]
        assert aligned.uns["values"] == "aligned"
        assert "values" not in given.uns
        assert (aligned.X.format, aligned.X.dtype) == ("csr", np.float32)
        assert aligned.X.has_sorted_indices
    assert after[1].X.min() < 0

    def gap(sides, transform):
        one, other = (
            transform(side[side.obs["cell_type"] == "0", GENES[10:]].X.toarray()).mean(axis=0)
            for side in sides
        )
        return np.abs(one - other).mean()

    normalised = gap(before, lambda counts: np.log1p(1e4 * counts / counts.sum(1, keepdims=True)))
    assert gap(after, np.asarray) < normalised / 2


@pytest.mark.parametrize("name", ["seurat-r", "singler-r", "cp-r", "rpc-r"])
def test_adapters_take_aligned_values(name):
    spec = built_in_methods()[name]
    require_r("Seurat", *spec.r_packages)
    reference, query = aligned_batches()
    prediction = load(spec)(reference, query, **spec.params)
    assert agreement(prediction.labels, query.obs["cell_type"]) > 0.95


def test_too_few_cells():
    with pytest.raises(NotApplicableError, match="over 30 query cells, and has 30"):
        align(*two_batches(30), seed=1)
