import pytest
from recorded import as_method_input
from toy import toy_cells

from annobench.bench.config.load import load_study
from annobench.errors import InputError
from annobench.methods.calling import call_method
from annobench.methods.loading import load_method

ANSWERS = {"one": "aab-", "two": "abc-", "three": "abab"}


def test_the_commonest_answer_wins_and_a_tie_goes_to_the_first(tmp_path):
    (tmp_path / "m.py").write_text(
        "def f(reference, query, says): return [letter.strip('-') for letter in says]"
    )
    methods = {
        name: {"python": f"{tmp_path}/m.py:f", "params": {"says": says}}
        for name, says in ANSWERS.items()
    }
    spec = load_study({"methods": methods}).method("consensus", {"methods": "one,two,three"})
    toy = toy_cells()[:4]
    cells = as_method_input(toy.X, toy.var_names, toy.obs["cell_type"])
    prediction, _ = call_method(
        spec, load_method(spec), reference=cells, markers=None, query=cells, seed=1
    )
    assert list(prediction.labels) == ["a", "b", "b", None]
    assert list(prediction.details["agreement"] * 3) == pytest.approx([3, 2, 1, 2])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (["svm"], "at least two"),
        (["svm", "kn"], "did you mean 'knn'"),
        (["svm", "consensus"], "member"),
    ],
)
def test_members_are_checked(members, message):
    with pytest.raises(InputError, match=message):
        load_study({}).method("consensus", {"methods": members})
