import h5py
import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy import sparse

from annobench.errors import InputError
from annobench.io.load import counts_of, load_counts
from annobench.io.sources import DatasetSpec

pytestmark = pytest.mark.filterwarnings("ignore:.* names are not unique")


def notes(data):
    return " ".join(data.uns["notes"])


def logged(matrix):
    counts = matrix.toarray()
    return sparse.csr_matrix(np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)))


def test_result_keeps_the_contract(cells, load):
    expected = cells.X.toarray()
    matrix = cells.X.astype(np.int64)
    order = np.concatenate(
        [np.arange(*ends)[::-1] for ends in np.c_[matrix.indptr[:-1], matrix.indptr[1:]]]
    )
    matrix.data, matrix.indices = matrix.data[order], matrix.indices[order]
    expected[0, matrix.indices[0]] = matrix.data[0] = 0
    cells.X = matrix
    cells.layers["other"] = expected
    data = load(cells, group="donor")
    assert (data.X.format, data.X.dtype, data.X.indices.dtype) == ("csr", np.float32, np.int32)
    np.testing.assert_array_equal(data.X.indices, expected.nonzero()[1])
    np.testing.assert_array_equal(data.X.toarray(), expected)
    assert list(data.obs) == ["cell_type", "group"]
    assert list(data.obs["group"].cat.categories) == ["1", "2"]
    assert not data.layers
    assert data.uns["notes"] == []


def test_repeated_gene_is_summed_and_repeated_cell_numbered(cells, load):
    cells.var_names = ["G1", *cells.var_names[1:]]
    cells.obs_names = ["c1", *cells.obs_names[1:]]
    data = load(cells)
    np.testing.assert_array_equal(data[:, "G1"].X.toarray().ravel(), cells.X[:, :2].sum(axis=1).A1)
    assert (data.n_vars, data.obs_names.nunique()) == (299, 120)
    assert "summed for 1 gene name" in notes(data)


@pytest.mark.parametrize("where", ["layer", "raw", "both", "no X"])
@pytest.mark.parametrize("scale", [False, True])
def test_counts_are_found_beside_normalised_values(cells, load, where, scale):
    counts = cells.X.copy()
    if where in ("raw", "both"):
        cells.raw = cells.copy()
    if where != "raw":
        cells.layers["umi"] = counts
    cells.X = logged(counts).toarray() - 3 * scale
    if where == "no X":
        cells.X = None
    data = load(cells)
    assert not (counts != data.X).nnz
    assert "Counts were taken from" in notes(data)


def test_no_counts_or_several_is_an_error_that_lists_them(cells, load):
    counts = cells.X.copy()
    cells.X = logged(counts).toarray() - 3
    with pytest.raises(InputError, match=r"no matrix holds counts.*\('X' has z-scores"):
        load(cells)
    cells.layers = {"one": counts, "other": counts * 2}
    with pytest.raises(InputError, match=r"several.*'one' has counts; 'other' has counts"):
        load(cells)
    cells.layers = {"spliced": counts, "unspliced": counts * 2}
    assert load(cells, layer="unspliced").X.sum() == 2 * counts.sum()
    with pytest.raises(InputError, match="did you mean 'spliced'"):
        load(cells, layer="splced")


def test_fractional_counts_are_counts(cells, load):
    cells.X.data *= 10.37
    assert not (load(cells).X != cells.X).nnz


def test_antibodies_are_left_out(cells, load):
    cells.var["feature_types"] = ["Gene Expression"] * 290 + ["Antibody Capture"] * 10
    data = load(cells)
    assert list(data.var_names) == list(cells.var_names[:290])
    assert "10 features" in notes(data)


def test_missing_labels_are_left_out_and_counted(cells, load):
    cells.obs["cell_type"] = pd.Categorical([None, "", "nan", *cells.obs["cell_type"][3:]])
    data = load(cells)
    assert list(data.obs["cell_type"].cat.categories) == ["alpha", "beta", "delta"]
    assert data.obs_names[0] == "c3"
    assert "3 cells with no label" in notes(data)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0, 1, 2], ["0", "1", "2"]),
        ([0, 1, np.nan], ["0", "1"]),
        (["01", "1", "1.0"], ["01", "1", "1.0"]),
        (["NA", "None", "B"], ["B", "NA", "None"]),
        (["T (CD4+)", "γδ T", "unknown"], ["T (CD4+)", "unknown", "γδ T"]),
    ],
)
def test_labels_come_back_as_typed(cells, load, labels, expected):
    cells.obs["cell_type"] = np.repeat(labels, 40)
    assert list(load(cells).obs["cell_type"].cat.categories) == expected


def test_subset_and_renaming(cells, load):
    renames = {"alpha": "z", "beta": None, "Delta": "d"}
    data = load(cells, subset={"Donor": 2}, rename_labels=renames)
    assert data.obs["cell_type"].value_counts(sort=False).to_dict() == {"delta": 20, "z": 20}
    assert not (cells[data.obs_names].X != data.X).nnz
    assert "'Delta'; did you mean 'delta'" in notes(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "celtype"}, "did you mean 'cell_type'"),
        ({"group": "donr"}, "did you mean 'donor'"),
        ({"subset": {"donr": 1}}, "did you mean 'donor'"),
        ({"subset": {"cell_type": ["alpha", "bta"]}}, "did you mean 'beta'"),
        ({"min_genes": 295}, "`min_genes: 295` would remove .* Set a lower `min_genes`"),
        ({"min_cells": 500}, "Set a lower `min_cells`"),
    ],
)
def test_mistakes_name_the_remedy(cells, load, options, message):
    with pytest.raises(InputError, match=message):
        load(cells, **options)


def test_filter_takes_cells_first_and_then_genes(cells, load):
    counts = cells.X.toarray()
    counts[:2] = 0
    counts[0, :199] = counts[1, :200] = 1
    counts[3:, 0], counts[2, 0] = 0, 1
    cells.X = counts
    data = load(cells)
    assert (data.obs_names[0], data.var_names[0], data.shape) == ("c1", "G1", (119, 299))


def test_a_query_keeps_every_cell_in_order(cells, tmp_path):
    cells.obs_names = ["same"] * 120
    cells.X = cells.X.multiply(np.arange(120)[:, None] > 0).tocsr()
    cells.obs["cell_type"] = pd.Categorical([None, *cells.obs["cell_type"][1:]])
    cells.write_h5ad(tmp_path / "query.h5ad")
    query = load_counts(tmp_path / "query.h5ad", label=None)
    assert not (query.X != cells.X).nnz
    assert list(query.obs) == []
    assert load_counts(tmp_path / "query.h5ad", label="cell_type").n_obs == 119


def test_oversized_input_is_refused_before_it_is_read(load, tmp_path):
    with h5py.File(tmp_path / "huge.h5ad", "w") as file:
        file.create_dataset("obs", (2_000_001,), "i1")
        file.create_dataset("var", (10,), "i1")
    with pytest.raises(InputError, match="2,000,001 cells is over the limit of 2,000,000"):
        load(tmp_path / "huge.h5ad")


def test_too_many_types_are_refused(cells, load):
    many = cells[np.arange(1001) % 120].copy()
    many.obs["cell_type"] = np.arange(1001)
    with pytest.raises(InputError, match="1,001 cell types is over the limit"):
        load(many)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "exactly one"),
        ({"path": "a.h5ad", "catalogue": "baron-human"}, "exactly one"),
        ({"catalogue": "baron-humn"}, "did you mean 'baron-human'"),
        ({"catalogue": "panglaodb-2019"}, "unknown catalogue entry"),
        ({"catalogue": "baron-human", "layer": "raw"}, "go with 'path'"),
    ],
)
def test_a_spec_has_one_valid_source(fields, message):
    with pytest.raises(ValidationError, match=message):
        DatasetSpec(**fields)


def test_an_object_in_memory_is_left_as_it_was(cells):
    cells.X = cells.X.astype(np.int64)
    cells.X.data[0] = 0
    before = cells.X.toarray()
    counts_of(cells, label=None)
    np.testing.assert_array_equal(cells.X.toarray(), before)
