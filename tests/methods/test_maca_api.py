import anndata
import numpy as np
import pandas as pd
import pytest
import yaml
from maca_runs import annotate
from recorded import load_case, recorded_markers
from scipy import sparse

import annobench
from annobench.errors import InputError

MARKERS = recorded_markers("sim-hard")


@pytest.fixture
def cells():
    return load_case("sim-hard")[1][:200].copy()


def logged(counts):
    dense = counts.toarray()
    return np.log1p(1e4 * dense / dense.sum(axis=1, keepdims=True))


def assert_same_scores(annotated, counts):
    expected = annotate(MARKERS, counts).scores
    np.testing.assert_allclose(annotated.obsm["maca_scores"], expected, rtol=1e-4)


def test_results_are_stored_and_can_be_saved(cells, tmp_path):
    markers = {f"{name}/γδ": genes for name, genes in MARKERS.items()}
    expected = annobench.annotate(cells, markers=markers, min_votes=7, seed=4, copy=True)
    assert annobench.maca(cells, markers, min_votes=7, seed=4, key_added="kind") is None
    cells.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert saved.obs["kind"].equals(expected.obs["annobench"])
    assert list(saved.obs["kind_votes"]) == list(expected.obs["annobench_votes"])
    assert list(saved.obs["kind_label1"]) == list(expected.obs["annobench_label1"])
    assert list(saved.uns["kind"]["types"]) == list(markers)
    np.testing.assert_array_equal(saved.obsm["kind_scores"], annotate(markers, cells).scores)


@pytest.mark.parametrize(
    "convert",
    [
        sparse.csc_matrix,
        sparse.csr_array,
        lambda counts: counts.astype(np.int64),
        lambda counts: counts.toarray().astype(np.int32),
        lambda counts: sparse.csr_matrix(np.expm1(logged(counts))),
        logged,
        lambda counts: sparse.csr_matrix(logged(counts), dtype=np.float32),
    ],
)
def test_every_form_of_the_matrix_gives_the_same_and_is_left_alone(cells, convert):
    other = anndata.AnnData(convert(cells.X), var=cells.var)
    before = other.X.copy()
    annobench.maca(other, MARKERS)
    assert_same_scores(other, cells)
    assert (before != other.X).sum() == 0


def test_stored_zeros_do_not_count_and_stay(cells):
    cells.X.data[::3] = 0
    stored = cells.X.nnz
    annobench.maca(cells, MARKERS)
    assert cells.X.nnz == stored
    cells.X.eliminate_zeros()
    assert_same_scores(cells, cells)


def test_scaled_values_are_refused_for_a_layer_or_raw(cells):
    scaled = anndata.AnnData(logged(cells.X), var=cells.var, layers={"counts": cells.X})
    scaled.raw = scaled.copy()
    scaled.X -= scaled.X.mean(axis=0)
    with pytest.raises(InputError, match="z-scores"):
        annobench.maca(scaled, MARKERS, layer="X")
    assert_same_scores(annobench.maca(scaled, MARKERS, copy=True), cells)
    with pytest.raises(InputError, match="did you mean 'counts'"):
        annobench.maca(scaled, MARKERS, layer="count")
    assert_same_scores(annobench.maca(scaled, MARKERS, layer="counts", copy=True), cells)
    assert_same_scores(annobench.maca(scaled[:, :9], MARKERS, use_raw=True, copy=True), cells)
    assert "maca" not in scaled.obs


@pytest.mark.filterwarnings("ignore:Variable names are not unique")
@pytest.mark.parametrize("convert", [sparse.csr_matrix, logged])
def test_a_repeated_gene_is_summed(cells, convert):
    half = cells.X.copy()
    half.data //= 2
    split = convert(sparse.hstack([half, cells.X - half]))
    doubled = anndata.AnnData(split, var=pd.concat([cells.var, cells.var]))
    assert_same_scores(annobench.maca(doubled, MARKERS, copy=True), cells)


def test_a_backed_file_and_markers_from_a_file_in_another_case(cells, tmp_path):
    cells.write_h5ad(tmp_path / "cells.h5ad")
    lists = {name: [gene.upper() for gene in genes] for name, genes in MARKERS.items()}
    (tmp_path / "markers.yaml").write_text(yaml.safe_dump(lists))
    backed = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    annotated = annobench.maca(backed, str(tmp_path / "markers.yaml"), copy=True)
    expected = annotate(MARKERS, cells).scores[annotated.uns["maca"]["types"]]
    np.testing.assert_array_equal(annotated.obsm["maca_scores"], expected)


def test_a_type_that_is_left_out_is_named(cells):
    with pytest.warns(UserWarning, match="Neuron"):
        annobench.maca(cells, {**MARKERS, "Neuron": "RBFOX3"})
