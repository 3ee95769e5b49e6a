import pytest

from annobench.errors import nearest, unknown_name

METHODS = [
    "cp-py", "garnett-py", "knn", "logistic", "maca", "rpc-py", "scid-py", "scina-py",
    "scmap-cell-py", "seurat-py", "singlecellnet-py", "singler-py", "svm",
]  # fmt: skip


@pytest.mark.parametrize("name", ["harmony", "scanvi", "scibet", "scpred", "azimuth", "py", ""])
def test_a_distant_name_gets_no_suggestion(name):
    assert unknown_name("method", name, METHODS) == f"unknown method {name!r}."


@pytest.mark.parametrize(
    ("name", "meant"),
    [("cppy", "cp-py"), ("smv", "svm"), ("SingleR", "singler-py"), ("scmap", "scmap-cell-py"),
     ("logistic_regression", "logistic"), ("suerat-py", "seurat-py")],
)  # fmt: skip
def test_a_close_name_is_suggested(name, meant):
    assert unknown_name("method", name, METHODS).endswith(f"did you mean {meant!r}?")


def test_a_few_choices_are_listed():
    message = unknown_name("species", "rat", ["mouse", "human"])
    assert message == "unknown species 'rat'; choose from 'human', 'mouse'."


def test_the_nearest_names_need_not_be_close():
    assert len(nearest("harmony", METHODS, 3)) == 3
