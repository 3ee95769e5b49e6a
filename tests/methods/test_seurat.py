import numpy as np
import pytest
from recorded import (
    CASES,
    agreement,
    as_method_input,
    case_folder,
    load_case,
    recorded_labels,
    recorded_table,
)

from annobench.errors import NotApplicableError
from annobench.methods.ports.seurat import annotate, transfer
from annobench.methods.ports.seurat_anchors import Anchors, embed, find_anchors

GENES = [f"g{i}" for i in range(150)]


@pytest.fixture
def embedded(case, monkeypatch):
    """On Seurat's own genes: it breaks ties at the cut by rounding error, and one gene counts."""
    genes = (case_folder(case) / "vst-genes.txt").read_text().split()
    genes = [gene for gene in genes if gene in load_case(case)[1].var_names]
    monkeypatch.setattr(
        "annobench.methods.ports.seurat_anchors.shared_variable_genes",
        lambda *sets: [cells.var_names.get_indexer(genes) for cells in sets],
    )
    return embed(*load_case(case))


def recorded_anchors(case):
    reference, query = load_case(case)
    table = recorded_table(case, "seurat-anchors.csv")
    return Anchors(
        reference.obs_names.get_indexer(table["reference_cell"]),
        query.obs_names.get_indexer(table["query_cell"]),
        table["score"].to_numpy(),
    )


def three_types(n_cells, seed):
    means = np.random.default_rng(0).gamma(1, 4, (3, len(GENES)))
    codes = np.arange(n_cells) % 3
    counts = np.random.default_rng(seed).poisson(means[codes])
    return counts, np.array(["a", "b", "c"])[codes]


def small_task(n_reference, n_query):
    counts, labels = three_types(n_reference, 1)
    query_counts, truth = three_types(n_query, 2)
    return as_method_input(counts, GENES, labels), as_method_input(query_counts, GENES), truth


@pytest.mark.parametrize("case", CASES)
def test_labels_and_scores_are_seurats(case):
    prediction = annotate(*load_case(case))
    assert agreement(prediction.labels, recorded_labels(case, "seurat")) >= 0.98
    recorded = recorded_table(case, "seurat.csv")[prediction.scores.columns]
    assert np.abs(prediction.scores - recorded).to_numpy().mean() < 0.005


@pytest.mark.parametrize("case", CASES)
def test_anchors_are_seurats(case, embedded):
    found, recorded = (
        dict(zip(zip(a.reference_cells, a.query_cells, strict=True), a.scores, strict=True))
        for a in (find_anchors(*embedded), recorded_anchors(case))
    )
    common = found.keys() & recorded.keys()
    assert len(common) >= 0.98 * max(len(found), len(recorded))
    # Seurat's neighbours are approximate. With sim-hard's cells shuffled, its own scores move by
    # 0.020, 0.027 and 0.042 in three tries.
    assert np.mean([abs(found[pair] - recorded[pair]) for pair in common]) < 0.03


@pytest.mark.parametrize("case", CASES)
def test_seurats_anchors_give_its_labels(case, embedded):
    prediction = transfer(recorded_anchors(case), embedded[1].components, load_case(case)[0])
    assert agreement(prediction.labels, recorded_labels(case, "seurat")) >= 0.995


def test_a_tie_goes_to_the_type_met_first():
    reference = as_method_input(np.ones((2, 1)), ["g"], ["b", "a"])
    anchors = Anchors(np.tile([1, 0], 50), np.repeat(np.arange(50), 2), np.ones(100))
    assert set(transfer(anchors, np.arange(50.0)[:, None], reference).labels) == {"b"}


@pytest.mark.parametrize("n_cells", [120, 300])
def test_empty_cells_and_genes_do_no_harm(n_cells):
    counts, labels = three_types(n_cells, 1)
    query_counts, truth = three_types(n_cells, 2)
    counts[:, 0] = query_counts[0] = 0
    reference, query = as_method_input(counts, GENES, labels), as_method_input(query_counts, GENES)
    prediction = annotate(reference, query)
    assert list(prediction.labels[1:]) == list(truth[1:])
    np.testing.assert_allclose(prediction.scores.sum(axis=1), 1)


def test_aligned_values_are_used_as_they_are():
    reference, query, truth = small_task(240, 240)
    for cells in (reference, query):
        cells.X = as_method_input(np.log1p(cells.X.toarray()) - 3, GENES).X
        cells.uns["values"] = "aligned"
    assert list(annotate(reference, query).labels) == list(truth)


@pytest.mark.parametrize(
    ("n_reference", "n_query", "reason"),
    [(30, 99, "reference has 30 cells"), (99, 30, "query has 30 cells"), (99, 40, "few anchors")],
)
def test_small_sets_are_refused(n_reference, n_query, reason):
    reference, query, _ = small_task(n_reference, n_query)
    with pytest.raises(NotApplicableError, match=reason):
        annotate(reference, query)


@pytest.mark.parametrize("shared", [0, 30])
def test_too_few_shared_genes_are_refused(shared):
    reference, query, _ = small_task(99, 99)
    query.var_names = GENES[:shared] + [f"other{i}" for i in range(len(GENES) - shared)]
    with pytest.raises(NotApplicableError, match=f"has {shared} of"):
        annotate(reference, query)


def test_a_query_of_identical_cells_has_too_few_anchors():
    reference, _, _ = small_task(240, 1)
    with pytest.raises(NotApplicableError, match="few anchors"):
        annotate(reference, as_method_input(np.ones((240, len(GENES))), GENES))
