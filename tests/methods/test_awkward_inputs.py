"""Inputs that broke other tools: every method gives the right labels, or names the cause."""

import numpy as np
import pandas as pd
import pytest
from r_packages import require_r
from recorded import as_method_input
from toy import toy_cells

from annobench.bench.config.load import load_study
from annobench.errors import NotApplicableError
from annobench.methods.calling import call_method
from annobench.methods.loading import load_method
from annobench.methods.ports.garnett.method import TrainingError
from annobench.support.versions import python_versions

STUDY = load_study({})
INPUTS = {
    "two types": lambda reference, query: (reference[:80], query[:80]),
    "a type of three cells": lambda reference, query: (reference[:83], query),
    "a query of 30 cells": lambda reference, query: (reference, query[::4]),
    "no zeros": lambda reference, query: (with_ones(reference), with_ones(query)),
}


# A method with an environment of its own would have to build it; `check-method` covers those.
METHODS = [
    name
    for name, spec in sorted(STUDY.methods.items())
    if not spec.env and spec.implementation != "control"
]
REASONS = {
    ("chetah", "two types"): "at least 3 reference types, and there are 2",
    ("seurat", "a query of 30 cells"): "query cells, and there are 30",
    ("consensus", "a query of 30 cells"): "its member seurat-py: needs at least 50 query cells",
    ("cellid", "a query of 30 cells"): "at least 52 query cells, and there are 30",
    ("garnett", "a query of 30 cells"): "at least 52 query cells, and there are 30",
    ("sccatch", "a query of 30 cells"): "one cluster",
    ("scmap", "no zeros"): "zero",
}
# scmap gives most cells no type. The released MACA misnames its smallest cluster.
LEAST_RIGHT = {"scmap-py": 0.2, "scmap-r": 0.2, "maca-released": 0.8}
LEAST_RIGHT |= {"cellid-py": 0.9, "cellid-r": 0.9}
MOST_WRONG = {"maca": 0.2}
# Garnett learns only from the cells that its markers pick out, and errs on these inputs. The fault
# is the package's: with seed 1, garnett 0.1.4 and its port both get 19% right and 9% wrong on two
# types. With the small type, version 0.1.24's port gets 11% wrong; 0.1.4 errs so at other seeds.
GARNETT_ERRS = {
    ("garnett-r", "two types"): (0.15, 0.1),
    ("garnett-legacy-py", "two types"): (0.15, 0.1),
    ("garnett-py", "a type of three cells"): (0.3, 0.15),
}


def with_ones(cells):
    cells.X = cells.X.toarray() + 1
    return cells


def outcome(name, change):
    """The share of the labels that are right and that are wrong, or the reason for none."""
    spec = STUDY.method(name)
    if spec.r:
        require_r(*spec.r_packages)
    if not all(python_versions(spec.packages).values()):
        pytest.skip(f"needs {', '.join(spec.packages)}")
    # Cell-ID takes 200 genes as a cell's signature, which among 300 can't be significant.
    n_genes = 2000 if spec.tool == "cellid" else 300
    known, new = INPUTS[change](*(toy_cells(n_genes=n_genes, seed=seed) for seed in (0, 1)))
    reference = as_method_input(known.X, known.var_names, known.obs["cell_type"])
    query = as_method_input(new.X, new.var_names)
    try:
        prediction, _ = call_method(
            spec, load_method(spec), reference=reference, markers=None, query=query, seed=1
        )
    except (NotApplicableError, TrainingError) as error:
        return str(error)
    # Three cells need not be enough to learn a type from.
    sizes = known.obs["cell_type"].value_counts()
    is_learnable = new.obs["cell_type"].isin(sizes.index[sizes > 3]).to_numpy()
    labels, truth = prediction.labels[is_learnable], new.obs["cell_type"].to_numpy()[is_learnable]
    return np.mean(labels == truth), np.mean((labels != truth) & pd.notna(labels))


@pytest.mark.parametrize("change", INPUTS)
@pytest.mark.parametrize("name", METHODS)
def test_right_labels_or_the_known_reason(name, change):
    result = outcome(name, change)
    tool = STUDY.methods[name].tool
    if reason := REASONS.get((tool, change)):
        assert reason in result
    else:
        assert not isinstance(result, str), result
        right, wrong = result
        if bounds := GARNETT_ERRS.get((name, change)):
            assert right >= bounds[0]
            assert wrong <= bounds[1]
            return
        if (tool, change) == ("cellid", "two types"):  # 80 cells can't fill its 50 dimensions
            assert right < 0.1
        else:
            assert right >= LEAST_RIGHT.get(name, 0.95)
        assert wrong <= (MOST_WRONG.get(tool, 0.02) if name != "maca" else 0)
