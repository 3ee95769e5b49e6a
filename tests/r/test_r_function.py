"""Users' own R functions, and what crosses the bridge."""

import multiprocessing
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from r_packages import require_r
from recorded import as_method_input

from annobench.errors import InputError, NotApplicableError, NotInstalledError
from annobench.methods.r_function import load
from annobench.methods.rbridge import convert
from annobench.methods.rbridge.packages import r_versions
from annobench.methods.rbridge.session import RError
from annobench.methods.record import MethodSpec

GENES = ["a_b", "A-B", "low_x", "1|é"]
TYPES = ["γδ T", "NA", "B, naive.1"]
REFERENCE = as_method_input([[9, 0, 0, 1], [0, 8, 0, 0], [0, 0, 7.5, 0]], GENES, TYPES)
QUERY = as_method_input([[0, 0, 3, 0], [5, 0, 0, 0]], GENES, cells=["x 1", "é"])
NEAREST = "labels[max.col(as.matrix(Matrix::crossprod(query, reference)))]"


@pytest.fixture
def method(tmp_path):
    require_r()

    def define(body, arguments="reference, labels, query, ...", **spec):
        path = tmp_path / "my method.R"
        path.write_text(f"annotate <- function({arguments}) {{\n{body}\n}}", encoding="utf-8")
        return load(MethodSpec(r=f"{path}:annotate", **spec))

    return define


@pytest.mark.parametrize("aliases", [False, True])
def test_names_come_back_as_typed(method, aliases):
    annotate = method(
        f"""scores <- as.matrix(Matrix::crossprod(query, reference))
        colnames(scores) <- labels
        data.frame(label = {NEAREST}, confidence = 2:1, scores, note = "n", check.names = FALSE)""",
        aliases=aliases,
    )
    prediction = annotate(REFERENCE, QUERY)
    assert list(prediction.labels) == ["B, naive.1", "γδ T"]
    assert list(prediction.confidence) == [2, 1]
    assert prediction.scores.to_dict("list") == {
        "γδ T": [0, 45],
        "NA": [0, 0],
        "B, naive.1": [22.5, 0],
    }
    assert list(prediction.details["note"]) == ["n", "n"]


def test_users_get_real_names(method):
    annotate = method("c(class(query), rownames(query), colnames(query), labels)")
    assert list(annotate(REFERENCE, QUERY).labels) == ["dgCMatrix", *GENES, "x 1", "é", *TYPES]


def test_aliases_are_plain_and_sort_by_code_point(method):
    annotate = method(
        """stopifnot(grepl("^[A-Z][0-9]+$", c(rownames(query), labels, colnames(query))))
        c(sort(rownames(query)), sort(labels), toString(labels[1:2]))""",
        aliases=True,
    )
    assert list(annotate(REFERENCE, QUERY).labels) == [*sorted(GENES), *sorted(TYPES), "γδ T, NA"]


def test_messages_name_types_as_typed(method, capsys):
    annotate = method(
        'print(labels[1]); warning(labels[2]); not_applicable("no ", labels[3])', aliases=True
    )
    with pytest.raises(NotApplicableError, match=r"^no B, naive\.1$"):
        annotate(REFERENCE, QUERY)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "γδ T" in printed.err
    assert "Warning" in printed.err


@pytest.mark.parametrize(
    ("answer", "labels"),
    [
        ('c("NA", NA)', ["NA", None]),
        ('factor(c("b", NA, "a"), exclude = NULL)', ["b", None, "a"]),
        ("c(1, 100000, 2.5, NA, NaN)", ["1", "100000", "2.5", None, None]),
        ("c(NA, NA)", [None, None]),
        ("matrix(1:2)", ["1", "2"]),
        ("character()", []),
        ("data.frame(label = c(1, NA))", ["1", None]),
    ],
)
def test_forms_of_answer(method, answer, labels):
    assert list(method(answer)(REFERENCE, QUERY).labels) == labels


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('stop("négatif")', "^négatif$"),
        ("NULL", "not NULL"),
        ("diag(2)", "not matrix"),
        ('data.frame(labels = "a")', "no column 'label', only: labels"),
        ('data.frame(label = "a", confidence = "high")', "must be numeric"),
    ],
)
def test_errors_carry_their_message(method, body, message):
    with pytest.raises(RError, match=message):
        method(body)(REFERENCE, QUERY)


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (2, "2"),
        (True, "TRUE"),
        ("a", '"a"'),
        (None, "NULL"),
        ([1, 2.5], "c(1, 2.5)"),
        ([], "list()"),
        ([1, "a", None], 'list(1, "a", NULL)'),
        ({"a": [True], "b": {"c": None}}, "list(a = TRUE, b = list(c = NULL))"),
    ],
)
def test_parameters_are_as_typed_in_r(method, value, typed):
    # `q` is also short for `query`.
    annotate = method(f"identical(list(...), list(q = {typed}))")
    assert list(annotate(REFERENCE, QUERY, q=value).labels) == ["TRUE"]


def test_seed_is_set_and_passed_only_if_named(method):
    draw = method("c(sample(1e6, 1), ...length())")
    first, again, other = (list(draw(REFERENCE, QUERY, seed=s).labels) for s in (1, 1, 2**32 - 1))
    assert first == again != other
    assert first[1] == "0"
    named = method("seed", "reference, labels, query, seed")
    assert list(named(REFERENCE, QUERY, seed=7).labels) == ["7"]


def test_aligned_is_passed_only_on_aligned_values(method):
    annotate, aligned = method("as.character(names(list(...)))"), QUERY.copy()
    aligned.uns["values"] = "aligned"
    assert list(annotate(REFERENCE, QUERY).labels) == []
    assert list(annotate(REFERENCE, aligned).labels) == ["aligned"]


@pytest.mark.parametrize("aliases", [False, True])
def test_markers_keep_their_order(method, aliases):
    markers = {"z": ["a_b", "absent"], "none": [], "a": ["low_x"]}
    body = "c(names(markers), unlist(markers), markers[[1]] %in% rownames(query))"
    expected = ["z", "none", "a", "a_b", "absent", "low_x", "TRUE", "FALSE"]
    alone = method(body, "markers, query", needs="markers", aliases=aliases)
    both = method(body, "r, l, markers, query", needs="reference_and_markers", aliases=aliases)
    assert list(alone(markers, QUERY).labels) == expected
    assert list(both(REFERENCE, markers, QUERY).labels) == expected


def test_no_matrix_stands_in_the_call_stack(method):
    # Seurat writes the stack out as text, which would take minutes.
    annotate = method('any(grepl("dgCMatrix", as.character(sys.calls())))')
    assert list(annotate(REFERENCE, QUERY).labels) == ["FALSE"]


def test_runs_in_a_forked_child(method):
    annotate = method(NEAREST)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(annotate(REFERENCE, QUERY).labels))
    child.start()
    sender.close()
    assert list(receiver.recv()) == ["B, naive.1", "γδ T"]
    child.join()


def test_windows_file_that_sources_its_neighbour(tmp_path):
    require_r()
    (tmp_path / "helper.R").write_text('helper <- function() "beside"')
    code = '\ufeffsource("helper.R")\r\nf <- function(...) c(helper(), "é")\r\n'
    (tmp_path / "m.R").write_bytes(code.encode())
    annotate = load(MethodSpec(r=f"{tmp_path}/m.R:f"))
    assert list(annotate(REFERENCE, QUERY).labels) == ["beside", "é"]
    with pytest.raises(InputError, match="defines no function 'mean'"):
        load(MethodSpec(r=f"{tmp_path}/m.R:mean"))


def test_loading_errors(method):
    with pytest.raises(RError, match=r"my method\.R:2"):
        method("1 2")
    with pytest.raises(NotInstalledError, match="noSuchPackage"):
        method("1", r_packages=["noSuchPackage"])


def test_start_ignores_the_folder_and_leaves_nothing(tmp_path):
    require_r()
    (tmp_path / ".Rprofile").write_text('cat("hello\\n"); stop("profile was read")')
    (tmp_path / ".RData").write_text("not a workspace")
    (tmp_path / "m.R").write_text('plot(1); f <- function() "é"', encoding="utf-8")
    before = set(tmp_path.iterdir())
    script = (
        "from pathlib import Path; from annobench.methods.rbridge import packages, session\n"
        "assert packages.r_versions([])['R']\n"
        "assert session.call(session.load_function(Path('m.R'), 'f'))[0] == '\\xe9'"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path), "LC_ALL": "C"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("values", [[[0, -1.5, 2], [0, 0, 0]], [[0, 0, 0], [0, 0, 0]]])
def test_matrix_round_trip(values):
    require_r()
    cells = as_method_input(values, "abc")
    returned = convert.matrix_from_r(convert.matrix_to_r(cells.X, list("abc"), ["x", "y"]))
    assert (returned.dtype, returned.indices.dtype) == (np.float32, np.int32)
    assert returned.toarray().tolist() == values


def test_too_many_entries_are_refused_before_any_copy(method):
    huge = SimpleNamespace(X=SimpleNamespace(nnz=2**31))
    with pytest.raises(NotApplicableError, match="2,147,483,647"):
        method(NEAREST)(REFERENCE, huge)


def test_versions():
    require_r()
    versions = r_versions(["noSuchPackage", "stats", "", "-e"])
    assert versions["R"].startswith(("4.", "5."))
    assert versions == dict.fromkeys(["R", "stats"], versions["R"]) | dict.fromkeys(
        ["noSuchPackage", "", "-e"]
    )


def test_versions_without_r(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert r_versions(["Seurat"]) == {"R": None, "Seurat": None}
