"""Each adapter against what its real package gave."""

import numpy as np
import pytest
from r_packages import require_r
from recorded import agreement, as_method_input, load_case, recorded_labels, recorded_markers

from annobench.errors import NotApplicableError
from annobench.methods.r_function import load
from annobench.methods.rbridge.packages import r_versions
from annobench.methods.record import built_in_methods

AUTHORS_SEED = 3456


def run(name, *inputs, **params):
    spec = built_in_methods()[name]
    require_r(*spec.r_packages)
    return load(spec)(*inputs, seed=AUTHORS_SEED, **spec.params | params)


@pytest.mark.parametrize(
    ("name", "case", "params", "file", "least"),
    [
        ("seurat-r", "sim-hard", {}, "seurat", 0.99),
        ("seurat-r", "real-a", {}, "seurat", 0.99),
        ("singler-r", "sim-hard", {}, "singler", 0.995),
        ("singler-r", "real-a", {}, "singler", 0.995),
        ("cp-r", "sim-hard", {}, "cp", 0.995),
        ("scmap-r", "sim-hard", {}, "scmap-cell", 0.995),
        ("chetah-r", "sim-hard", {"reject": True}, "chetah-reject", 0.995),
        ("singlecellnet-r", "sim-hard", {}, "singlecellnet", 0.995),
        ("scid-r", "sim-hard", {}, "scid", 0.995),
    ],
)
def test_recorded_labels(name, case, params, file, least):
    prediction = run(name, *load_case(case), **params)
    assert agreement(prediction.labels, recorded_labels(case, file)) >= least


def test_singler_rejects_the_pruned_cells():
    prediction = run("singler-r", *load_case("real-a"), reject=True)  # sim-hard has none
    pruned = recorded_labels("real-a", "singler", "pruned_label")
    assert None in pruned
    assert list(prediction.labels) == list(pruned)


def test_garnett():
    # Garnett 0.1.4 trained on "Cell80" by mistaking it for "Cell800", which aliases prevent. One
    # more training cell shifts every random draw.
    spec = built_in_methods()["garnett-r"].model_copy(update={"aliases": False})
    require_r(*spec.r_packages)
    if r_versions(["garnett"])["garnett"] != "0.1.4":
        pytest.skip("the labels were recorded with garnett 0.1.4")
    reference, query = load_case("sim-hard")
    markers = recorded_markers("sim-hard")
    prediction = load(spec)(reference, markers, query, seed=AUTHORS_SEED, **spec.params)
    assert agreement(prediction.labels, recorded_labels("sim-hard", "garnett-loose")) >= 0.995


def test_rpc():
    reference, query = load_case("sim-hard")
    prediction = run("rpc-r", reference, query[:60].copy())  # cells are fitted one by one, slowly
    assert list(prediction.labels) == list(recorded_labels("sim-hard", "rpc")[:60])


@pytest.mark.parametrize(("reject", "file"), [(False, "scina"), (True, "scina-reject")])
def test_scina_drops_empty_lists(reject, file, capsys):
    markers = recorded_markers("sim-hard") | {"lost type": ["absent"]}
    prediction = run("scina-r", markers, load_case("sim-hard")[1], reject=reject)
    assert agreement(prediction.labels, recorded_labels("sim-hard", file)) >= 0.995
    assert "lost type" in capsys.readouterr().err


def test_scina_itself_stops_on_an_empty_list():
    markers, query = recorded_markers("sim-hard"), load_case("sim-hard")[1]
    with pytest.raises(Exception, match="must have dims > 0"):
        run("scina-r", markers | {"lost type": ["absent"]}, query, stop_on_empty_list=True)


def clear_types():
    """Three types with awkward names, each high in twenty genes of its own."""
    rng = np.random.default_rng(0)
    names = np.array(["T.1, naive", "Unknown", "γδ"])
    genes = [f"low_{number}" for number in range(400)]
    markers = {name: genes[20 * k : 20 * k + 20] for k, name in enumerate(names.tolist())}
    means = np.where(np.arange(400) // 20 == np.arange(3)[:, None], 12, 0.5)
    reference, query = (
        as_method_input(rng.poisson(means[types]), genes, names[types])
        for types in rng.integers(3, size=(2, 300))
    )
    return reference, markers, query


@pytest.mark.parametrize("name", ["cellid-r", "sccatch-r"])
def test_marker_methods_find_clear_types(name):
    _, markers, query = clear_types()
    assert agreement(run(name, markers, query).labels, query.obs["cell_type"]) > 0.9


@pytest.mark.parametrize("name", ["cp-r", "rpc-r"])
def test_empty_cell_gets_no_type(name):
    reference, _, query = clear_types()
    counts = query.X[:3].toarray() * [[1], [0], [1]]
    labels = run(name, reference, as_method_input(counts, query.var_names)).labels
    first, _, third = query.obs["cell_type"][:3]
    assert list(labels) == [first, None, third]


def test_dependent_profiles_are_not_applicable():
    reference, _, query = clear_types()
    twice = np.tile(reference.X.toarray(), (2, 1))
    twins = as_method_input(twice, reference.var_names, np.repeat(["a", "b"], reference.n_obs))
    with pytest.raises(NotApplicableError, match="linearly dependent"):
        run("cp-r", twins, query)


@pytest.mark.parametrize("name", ["scina-r", "cellid-r", "sccatch-r"])
def test_absent_markers_are_not_applicable(name):
    with pytest.raises(NotApplicableError, match="marker"):
        run(name, {"a": ["absent"], "b": []}, clear_types()[2])
