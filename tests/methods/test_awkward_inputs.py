"""Inputs that broke other tools: every method gives labels, or a reason in words."""

import numpy as np
import pytest
from r_packages import require_r
from recorded import as_method_input
from toy import toy_cells

from annobench.config.load import load_study
from annobench.errors import NotApplicableError
from annobench.methods.calling import call_method
from annobench.methods.loading import load_method
from annobench.methods.ports.garnett.method import TrainingError
from annobench.plan.methods import python_versions

STUDY = load_study({})
INPUTS = {
    "two types": lambda reference, query: (reference[:80], query[:80]),
    "a type of three cells": lambda reference, query: (reference[:83], query),
    "a query of 30 cells": lambda reference, query: (reference, query[::4]),
    "no zeros": lambda reference, query: (with_ones(reference), with_ones(query)),
}


def with_ones(cells):
    cells.X = cells.X.toarray() + 1
    return cells


def outcome(name, change):
    spec = STUDY.method(name)
    if spec.r:
        require_r(*spec.r_packages)
    if not all(python_versions(spec.packages).values()):
        pytest.skip(f"needs {', '.join(spec.packages)}")
    known, new = INPUTS[change](toy_cells(), toy_cells(seed=1))
    reference = as_method_input(known.X, known.var_names, known.obs["cell_type"])
    query = as_method_input(new.X, new.var_names)
    try:
        prediction, _ = call_method(
            spec, load_method(spec), reference=reference, markers=None, query=query, seed=1
        )
    except (NotApplicableError, TrainingError) as error:
        return str(error)
    return prediction.labels


@pytest.mark.parametrize("change", INPUTS)
@pytest.mark.parametrize("name", sorted(STUDY.methods))
def test_labels_or_a_reason(name, change):
    result = outcome(name, change)
    if isinstance(result, np.ndarray):
        names = {part for label in filter(None, result) for part in label.split(", ")}
        assert names <= {"alpha", "beta", "gamma"}
    else:
        assert len(result.split()) >= 5


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("chetah-py", "two types", "at least 3 reference types, and there are 2"),
        ("seurat-py", "a query of 30 cells", "query cells, and there are 30"),
        ("scmap-py", "no zeros", "zero"),
    ],
)
def test_the_reason_names_the_cause(name, change, reason):
    assert reason in outcome(name, change)
