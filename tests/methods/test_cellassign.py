import numpy as np
import pytest
from recorded import agreement, as_method_input

from annobench.errors import NotApplicableError

pytest.importorskip("scvi", reason="needs the optional extra annobench[cellassign]")

from annobench.methods.cellassign import annotate

MARKERS = {"A": ["a", "b"], "Absent": ["x"], "C": ["c", "d", "y"]}


@pytest.fixture
def query():
    means = np.repeat([[20, 20, 1, 1, 50], [1, 1, 20, 20, 50], [0] * 5], [30, 30, 1], axis=0)
    return as_method_input(np.random.default_rng(0).poisson(means), "abcde")


def test_clear_types_are_found_and_the_seed_decides(query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again = (annotate(MARKERS, query, max_epochs=30, seed=1) for _ in range(2))
    assert agreement(first.labels, ["A"] * 30 + ["C"] * 30 + [None]) == 1
    assert list(first.scores) == ["A", "C"]
    assert first.scores.equals(again.scores)
    assert not list(tmp_path.iterdir())


def test_one_type_is_not_enough(query):
    with pytest.raises(NotApplicableError, match="two types"):
        annotate({"A": ["a", "b"], "Absent": ["x"]}, query)
