"""Files that broke other tools reach every method, through one path, as a clean file would."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, concat
from scipy import sparse
from toy import first_tasks, toy_cells, toy_config


def ensembl_ids_with_symbols(cells):
    cells.var["gene_symbol"] = cells.var_names
    cells.var_names = [f"ENSG{number:011}" for number in range(cells.n_vars)]


def genes_in_another_case(cells):
    cells.var_names = cells.var_names.str.lower()


def one_gene_twice(cells):
    counts = cells.X.toarray()
    half = counts[:, :1] // 2
    counts[:, :1] -= half
    with pytest.warns(UserWarning, match="not unique"):
        return AnnData(
            np.hstack([counts, half]), cells.obs, pd.DataFrame(index=[*cells.var_names, "G0"])
        )


def log_values_beside_a_layer(cells):
    cells.layers["counts"], cells.X = cells.X, cells.X.log1p()


def scaled_values_beside_raw(cells):
    cells.raw = cells.copy()
    cells.X = cells.X.toarray() - 2.5


def no_x(cells):
    cells.layers["counts"], cells.X = cells.X, None


def antibodies(cells):
    cells.var["feature_types"] = "Gene Expression"
    var = pd.DataFrame({"feature_types": "Antibody Capture"}, index=["CD3_TotalSeqB"])
    extra = AnnData(sparse.csr_matrix(np.full((cells.n_obs, 1), 9000)), cells.obs, var)
    return concat([cells, extra], axis=1, merge="same")


def a_cell_without_a_label(cells):
    extra = cells[:1].copy()
    extra.obs = pd.DataFrame({"cell_type": [None], "donor": "d0"}, index=["unlabelled"])
    return concat([cells, extra])


def unsorted_indices(cells):
    backwards = cells.X[:, ::-1].tocsr().sorted_indices()
    cells.X = sparse.csr_matrix(
        (backwards.data, cells.n_vars - 1 - backwards.indices, backwards.indptr), cells.shape
    )
    assert not cells.X.has_sorted_indices


def labels_spelled_otherwise(cells):
    cells.obs["cell_type"] = cells.obs["cell_type"].str.capitalize() + " "


def what_methods_get(folder, change):
    folder.mkdir()
    cells = toy_cells(seed=1)
    changed = change(cells)
    (cells if changed is None else changed).write_h5ad(folder / "two.h5ad")
    made = first_tasks(toy_config(folder))
    return made.load(*made.tasks)[1]


@pytest.mark.parametrize(
    "change",
    [
        *(ensembl_ids_with_symbols, genes_in_another_case, one_gene_twice, antibodies),
        *(log_values_beside_a_layer, scaled_values_beside_raw, no_x, unsorted_indices),
        *(a_cell_without_a_label, labels_spelled_otherwise),
    ],
)
def test_a_method_gets_the_clean_files_input(tmp_path, change):
    clean = what_methods_get(tmp_path / "clean", lambda cells: None)
    found = what_methods_get(tmp_path / "changed", change)
    assert list(found.query.var_names) == list(clean.query.var_names)
    for part in ("data", "indices", "indptr"):
        np.testing.assert_array_equal(getattr(found.query.X, part), getattr(clean.query.X, part))
    pd.testing.assert_frame_equal(found.answers, clean.answers)
