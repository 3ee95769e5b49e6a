"""Each kind of experiment, from files to tables."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from toy import first_tasks, run_stages, toy_cells, toy_config

from annobench.bench import designs
from annobench.bench.config.experiments import kinds
from annobench.bench.config.load import load_study
from annobench.bench.plan.selection import batches, expected_tasks
from annobench.bench.tasks.inputs import View, load_inputs
from annobench.errors import InputError
from annobench.methods.steps.expression import log_normalised
from annobench.methods.steps.markers import top_markers
from annobench.support.source_code import code_behind, module_file
from annobench.tables import read_table


def run(folder, design, methods=("cp-py",), **changes):
    chosen = {"experiments": ["mine"], "methods": list(methods)}
    return run_stages(toy_config(folder, experiments={"mine": design}, run=chosen, **changes))


def stored(folder, scores):
    return [read_table(folder / "results" / path) for path in scores["predictions"]]


def test_folds_test_every_cell_once_and_count_small_types(tmp_path):
    toy_cells()[:83].copy().write_h5ad(tmp_path / "one.h5ad")
    tables = run(tmp_path, {"kind": "folds", "datasets": ["one"]})
    cells = pd.concat(stored(tmp_path, tables["scores"]))["cell"]
    assert sorted(cells) == sorted(toy_cells().obs_names[:83])
    assert set(tables["scores"]["reference_cells"] + tables["scores"]["query_cells"]) == {83}
    assert tables["notes"]["note"].str.contains("gamma (3)", regex=False).any()


def test_group_folds_hold_out_one_donor_each(tmp_path):
    datasets = toy_config(tmp_path)["datasets"]
    datasets["one"]["group"] = "donor"
    scores = run(tmp_path, {"kind": "folds", "by": "group"}, datasets=datasets)["scores"]
    with_groups = scores[scores["dataset"] == "one"]
    assert [set(cells["group"]) for cells in stored(tmp_path, with_groups)] == [
        {f"d{number}"} for number in range(4)
    ]
    assert list(scores.loc[scores["dataset"] == "two", "status"]) == ["not_applicable"]


def test_a_type_that_the_reference_lacks_is_scored_apart(tmp_path):
    toy_cells(("Alpha", "beta", "gamma", "delta"), seed=1).write_h5ad(tmp_path / "two.h5ad")
    tables = run(tmp_path, {"kind": "transfer"})
    row = tables["scores"].iloc[0]
    assert (row["accuracy"], row["unseen_cells"], row["unseen_rejected"]) == (1, 40, 0)
    assert tables["notes"]["note"].str.contains("'delta' (40 cells)", regex=False).any()


def test_a_pair_with_no_label_in_common_stops_before_any_method(tmp_path):
    toy_cells(("A cell", "B cell")).write_h5ad(tmp_path / "two.h5ad")
    with pytest.raises(InputError, match=r"toy: .*rename_labels"):
        run(tmp_path, {"kind": "transfer"})


def test_leaving_types_out_switches_rejection_on(tmp_path):
    (tmp_path / "m.py").write_text(
        "def f(reference, query, reject): return [None if reject else 'beta'] * query.n_obs"
    )
    method = {"m": {"python": f"{tmp_path}/m.py:f", "params": {"reject": False}}}
    design = {"kind": "unknown", "levels": [1, 2]}
    config = toy_config(
        tmp_path, methods=method, experiments={"inter": design}, run={"methods": ["m"]}
    )
    scores = run_stages(config)["scores"]
    assert list(scores["unseen_cells"]) == [40] * 3 + [80] * 3
    assert set(scores["unseen_rejected"]) == {1}


@pytest.mark.parametrize(
    ("kind", "level", "column", "expected"),
    [
        ("genes", 100, "query_genes", [100]),
        ("reference_size", 0.25, "reference_cells", [30]),
        ("rare", 5, "reference_cells", [85] * 3),
    ],
)
def test_a_stress_test_cuts_what_it_says(tmp_path, kind, level, column, expected):
    scores = run(tmp_path, {"kind": kind, "levels": [level]})["scores"]
    assert list(scores[column]) == expected
    assert set(scores["status"]) == {"ok"}


@pytest.mark.parametrize(("kind", "levels"), [("reads", [1, 0.002]), ("label_noise", [0, 1])])
def test_enough_stress_breaks_a_method(tmp_path, kind, levels):
    untouched, stressed = run(tmp_path, {"kind": kind, "levels": levels})["scores"]["accuracy"]
    assert untouched == 1
    assert stressed < 0.8


def test_a_sweep_varies_only_the_methods_that_have_the_parameter(tmp_path):
    design = {"kind": "transfer", "sweep": {"n_genes": [50, 100]}}
    scores = run(tmp_path, design, ["cp-py", "majority"])["scores"]
    assert list(scores["variant"]) == ["n_genes=50", "n_genes=100", ""]


@pytest.mark.parametrize("types", [("0", "1", "02"), ("T (CD4+)", "=γδ T", "NA")])
def test_labels_come_back_as_typed(tmp_path, types):
    for seed, name in enumerate(("one", "two")):
        toy_cells(types, seed=seed).write_h5ad(tmp_path / f"{name}.h5ad")
    tables = run(tmp_path, {"kind": "transfer"}, ["cp-py", "knn"])
    assert set(tables["scores"]["accuracy"]) == {1}, list(tables["scores"]["reason"])
    assert set(tables["confusion"]["label"]) == set(types)


def test_predictions_do_not_depend_on_what_else_runs(tmp_path):
    labels = []
    for name, methods in (("alone", ["random"]), ("together", ["majority", "random"])):
        (tmp_path / name).mkdir()
        scores = run(tmp_path / name, {"kind": "transfer"}, methods)["scores"]
        labels.append(list(stored(tmp_path / name, scores)[-1]["label"]))
    assert labels[0] == labels[1]
    assert len(set(labels[0])) == 3


@pytest.mark.parametrize("apart", [False, True])
def test_a_simulated_query_holds_the_references_cells_unless_apart(tmp_path, apart):
    simulation = {"splat": {"n_cells": 60, "n_genes": 400, "n_groups": 2}, "apart": apart}
    design = {"kind": "transfer", "pairs": ["sim"]}
    scores = run(tmp_path, design, ["majority"], simulations={"sim": simulation})["scores"]
    assert stored(tmp_path, scores)[0]["cell"][0] == ("Cell61" if apart else "Cell1")
    assert list(scores["reference_cells"]) == list(scores["query_cells"]) == [60]


def tasks_of(folder, design):
    config = toy_config(folder, experiments={"mine": design}, run={"experiments": ["mine"]})
    return first_tasks(config)


def inputs_of(folder, design):
    made = tasks_of(folder, design)
    return [made.load(task)[1] for task in made.tasks]


def test_genes_dropped_after_normalising_leave_the_others_values_as_they_were(tmp_path):
    design = {"kind": "genes", "levels": [100], "drop": "after_normalising"}
    (inputs,) = inputs_of(tmp_path, design)
    kept = inputs.query.var_names.intersection(inputs.reference.var_names)
    counts = toy_cells(seed=1).to_df().loc[inputs.answers["cell"]]
    expected = np.log1p(counts.div(counts.sum(axis=1), axis=0) * 10_000)[kept]
    assert (len(kept), inputs.reference.n_vars) == (100, 300)
    np.testing.assert_allclose(log_normalised(inputs.query, np.arange(100)), expected)
    assert list(run(tmp_path, design)["scores"]["query_genes"]) == [100]


def test_a_tool_that_normalises_again_gets_the_cut_counts_alone(tmp_path):
    design = {"kind": "genes", "levels": [100], "drop": "after_normalising"}
    made = tasks_of(tmp_path, design | {"normalised_again": ["seurat"]})
    task, _ = made.load(*made.tasks)
    methods = load_study({}).methods
    queries = [
        load_inputs(task, made.case.store, View.of(task, methods[name], seed=1)).query
        for name in ("seurat-py", "cp-py")
    ]
    # For the others, one more column holds the counts of the genes that were dropped.
    assert [query.n_vars for query in queries] == [100, 101]


def test_markers_from_the_full_reference_lose_only_the_left_out_list(tmp_path):
    design = {"kind": "unknown", "levels": [1], "markers_from": "full_reference"}
    cells = toy_cells()
    cells.X, cells.obs = cells.X.astype(np.float32), cells.obs.astype("category")
    full = top_markers(cells)
    for inputs, left_out in zip(inputs_of(tmp_path, design), full, strict=True):
        assert inputs.markers == {name: full[name] for name in full if name != left_out}
        assert inputs.markers != top_markers(inputs.reference)


@pytest.mark.parametrize(
    "design",
    [
        {"kind": "transfer", "repeats": 2},
        {"kind": "reads", "levels": [0.5, 0.5, 1], "repeats": 2},
        {"kind": "rare", "levels": [2]},
        {"kind": "unknown", "levels": [1, 2]},
    ],
)
def test_a_simulations_tasks_are_counted_without_simulating(tmp_path, design):
    splat = {"n_cells": 80, "n_genes": 400, "n_groups": 4}
    changes = {"simulations": {"sim": {"splat": splat}}}
    design = design | {"pairs": ["sim"]}
    scores = run(tmp_path, design, ["majority"], **changes)["scores"]
    study = load_study(
        toy_config(tmp_path, experiments={"mine": design}, run={"experiments": ["mine"]}, **changes)
    )
    assert [expected_tasks(study, batch) for batch in batches(study)] == [len(scores)]


FIRST_CELLS = """
from dataclasses import replace

from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task


class FirstCells(ExperimentSpec):
    runs_on = ("pairs",)

    cells: int = 10

    def tasks(self, case):
        yield Task("first", replace(case.query, cells=list(range(self.cells))), case.reference)


DESIGN = FirstCells
"""


def test_a_new_kind_is_one_new_file(tmp_path, monkeypatch):
    (tmp_path / "first_cells.py").write_text(FIRST_CELLS)
    monkeypatch.setattr(designs, "__path__", [*designs.__path__, str(tmp_path)])
    tables = run(tmp_path, {"kind": "first_cells", "cells": 50})
    assert tables["scores"][["query_cells", "accuracy"]].to_numpy().tolist() == [[50, 1]]
    assert "mine" in set(tables["intervals"]["experiment"])
    with pytest.raises(InputError, match=r"mine: unknown key 'cels'; did you mean 'cells'"):
        run(tmp_path, {"kind": "first_cells", "cels": 50})


@pytest.mark.parametrize("kind", kinds())
def test_a_designs_tasks_depend_on_no_other_design(kind):
    entries = [
        module_file(f"annobench.bench.{name}") for name in ("tasks.build", f"designs.{kind}")
    ]
    used = {path.stem for path in code_behind(*entries).files if path.parent.name == "designs"}
    assert used & set(kinds()) == {kind, *(["transfer"] if kind == "leave_one_out" else [])}


def test_the_records_are_light_to_import():
    code = (
        "import sys; from annobench.bench.config.experiments import design_of, kinds;"
        "[design_of(kind) for kind in kinds()]; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "annobench.bench.designs.folds" in loaded
    assert not {"numpy", "pandas", "anndata"} & set(loaded)
