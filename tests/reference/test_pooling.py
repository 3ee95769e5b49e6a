import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

import annobench
from annobench.cli.main import main
from annobench.errors import InputError
from annobench.reference.pooling import pool

KINDS = ["cd4", "cd8", "b", "mono", "alpha", "beta"]
GENES = [f"gene{n}" for n in range(400)]


def study(labels, seed):
    """`labels` maps kinds of cell to this study's names. Each study distorts every gene."""
    rng, kinds = np.random.default_rng(seed), np.repeat(list(labels), 40)
    rates = np.tile(np.random.default_rng(0).gamma(2, 1, len(GENES)), (len(kinds), 1))
    rates[:, :180] = 0.05
    for place, kind in enumerate(KINDS):
        rates[kinds == kind, 20 * place : 20 * place + 20] = 8
    rates[np.isin(kinds, ["cd4", "cd8"]), 120:150] = 8
    rates[np.isin(kinds, ["alpha", "beta"]), 150:180] = 6
    counts = rng.poisson(rates * rng.lognormal(0, 0.3, len(GENES))).astype(np.float32)
    obs = pd.DataFrame({"cell_type": pd.Categorical([labels[kind] for kind in kinds])})
    return AnnData(sparse.csr_matrix(counts), obs.rename(index=str), pd.DataFrame(index=GENES))


def common(*references):
    table = annobench.harmonise(references).query("reference == 'reference 2'")
    return table.set_index("label")[["common_name", "evidence"]]


FINE = study({"cd4": "CD4 T", "cd8": "CD8 T", "b": "B cell", "mono": "CD16+ monocyte"}, 1)
COARSE = study({"cd4": "T cells", "cd8": "T cells", "b": "b_cells", "mono": "FCGR3A+ Mono"}, 2)


def test_names_are_matched_by_spelling_and_ontology_and_a_coarse_one_covers_fine_ones():
    found = common(FINE, COARSE)
    assert found.loc["b_cells"].tolist() == ["B cell", "spelling"]
    assert found.loc["FCGR3A+ Mono"].tolist() == ["CD16+ monocyte", "Cell Ontology"]
    assert found.loc["T cells", "common_name"] == "CD4 T | CD8 T"


def test_names_that_say_nothing_are_matched_by_their_cells():
    found = common(FINE, study({"cd4": "c1", "cd8": "c1", "b": "c2", "mono": "c3"}, 2))
    assert found["common_name"].tolist() == ["CD4 T | CD8 T", "B cell", "CD16+ monocyte"]


def test_types_that_are_only_nearest_to_each_other_stay_apart():
    first = study({"b": "B", "mono": "monocyte", "alpha": "one"}, 1)
    second = study({"b": "B", "mono": "monocyte", "beta": "other"}, 2)
    assert common(first, second).loc["other", "common_name"] == "other"


def test_names_that_the_ontology_holds_apart_stay_apart():
    found = common(FINE, study({"cd4": "NK cell", "b": "B cell", "mono": "CD16 Mono"}, 2))
    assert found.loc["NK cell", "common_name"] == "NK cell"


def test_terms_that_overlap_are_matched_by_their_cells():
    first = study({"b": "B", "cd4": "T", "mono": "CD14+ monocyte"}, 1)
    second = study({"b": "B", "cd4": "T", "mono": "classical monocyte"}, 2)
    assert common(first, second).loc["classical monocyte", "common_name"] == "CD14+ monocyte"


def test_adding_a_coarser_reference_does_no_harm():
    query = study({"cd4": "CD4 T", "cd8": "CD8 T", "b": "B cell", "mono": "CD16+ monocyte"}, 2)
    annobench.annotate(query, reference=[FINE, COARSE])
    assert (query.obs["annobench"].astype(str) == query.obs["cell_type"]).mean() > 0.95


def test_a_corrected_table_is_followed():
    table = annobench.harmonise([FINE, COARSE])
    table.loc[table["common_name"].str.contains(" T"), "common_name"] = "T"
    table.loc[table["common_name"] == "B cell", "common_name"] = None
    assert annobench.train([FINE, COARSE], rename_labels=table).types == ["CD16+ monocyte", "T"]
    with pytest.raises(
        InputError, match="for reference 1, the common names have the unknown label"
    ):
        annobench.train([COARSE, FINE], rename_labels=table)


def test_the_command_writes_a_table_that_it_takes_back_and_never_replaces(tmp_path):
    files = [tmp_path / "fine.h5ad", tmp_path / "coarse.h5ad"]
    for cells, file in zip((FINE, COARSE), files, strict=True):
        cells.write_h5ad(file)
    given, names = ["--reference", *map(str, files)], tmp_path / "names.csv"
    main(["harmonise", *given, "--out", str(names)])
    names.write_text(names.read_text().replace("CD16+ monocyte,CL", "Mono,CL"))
    main(["train", *given, "--rename-labels", str(names), "--out", f"{tmp_path}/m.model"])
    assert annobench.load_model(tmp_path / "m.model").types == ["B cell", "CD4 T", "CD8 T", "Mono"]
    with pytest.raises(SystemExit, match="may hold your corrections"):
        main(["harmonise", *given, "--out", str(names)])


@pytest.mark.parametrize("dtype", ["category", "string", object])
def test_gene_columns_of_any_type_are_pooled_and_each_cell_keeps_its_study(dtype):
    first, second = FINE[:, :350].copy(), COARSE.copy()
    ids = [f"ENSG{n:011}" for n in range(350)]
    first.var["ensembl_id"] = pd.Series(ids, first.var_names, dtype)
    second.var["symbol"] = pd.Series(GENES, GENES, dtype)
    cells = pool({"one": first, "two": second}, [])
    assert cells.var["ensembl_id"].tolist() == ids + [""] * 50
    assert cells.var["symbol"].tolist() == GENES
    assert cells.obs["study"].tolist() == ["one"] * 160 + ["two"] * 160


def test_levels_survive_pooling():
    parts = FINE.copy(), COARSE.copy()
    for cells, name in zip(parts, ("Lymphocyte", "lymphocytes"), strict=True):
        is_myeloid = cells.obs["cell_type"].str.contains("ono")
        cells.obs["lineage"] = np.where(is_myeloid, "Myeloid", name)
    query = annobench.annotate(FINE, parts, label=["lineage", "cell_type"], copy=True)
    assert set(query.obs["annobench_level_lineage"].dropna()) == {"Lymphocyte", "Myeloid"}
