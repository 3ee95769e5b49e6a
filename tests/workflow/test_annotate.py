"""`annobench annotate`."""

import anndata
import pandas as pd
import pytest
from r_packages import require_r
from recorded import CASES, agreement, case_folder, recorded_labels
from toy import toy_cells

from annobench.cli.main import main


def annotate(**options):
    main(["annotate", *(f"--{name}={value}" for name, value in options.items())])


@pytest.fixture
def files(tmp_path):
    toy_cells().write_h5ad(tmp_path / "reference.h5ad")
    toy_cells(seed=1).write_h5ad(tmp_path / "query.h5ad")
    return {side: tmp_path / f"{side}.h5ad" for side in ("reference", "query")}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("method", "package", "least"),
    [
        ("cp-py", None, 0.995),
        ("rpc-py", None, 0.995),
        ("singler-r", "SingleR", 0.995),
        ("seurat-r", "Seurat", 0.99),
    ],
)
def test_gives_the_recorded_labels(tmp_path, case, method, package, least):
    if package:
        require_r(package)
    sides = {side: case_folder(case) / f"{side}.h5ad" for side in ("reference", "query")}
    annotate(method=method, out=tmp_path / "labels.csv", **sides)
    table = pd.read_csv(tmp_path / "labels.csv")
    assert list(table["cell"]) == list(anndata.read_h5ad(sides["query"]).obs_names)
    assert agreement(table["label"], recorded_labels(case, method.split("-")[0])) >= least


def test_an_h5ad_is_the_query_with_labels_added_and_nothing_replaced(tmp_path, files):
    query = toy_cells(seed=1)
    query.obs["label"] = "mine"
    query.write_h5ad(files["query"])
    annotate(method="cp-py", out=tmp_path / "out.h5ad", param="n_genes=100", **files)
    result = anndata.read_h5ad(tmp_path / "out.h5ad")
    assert (result.X != query.X).nnz == 0
    assert set(result.obs["label"]) == {"mine"}
    assert list(result.obs["annobench_label"]) == list(query.obs["cell_type"])


def test_only_an_unedited_result_is_replaced(tmp_path, files):
    out = tmp_path / "labels.csv"
    annotate(method="majority", out=out, **files)
    annotate(method="cp-py", out=out, **files)
    assert pd.read_csv(out)["label"].nunique() == 3
    corrected = out.read_text().replace(",beta", ",delta", 1)
    out.write_text(corrected)
    with pytest.raises(SystemExit, match="not an unedited result"):
        annotate(method="cp-py", out=out, **files)
    assert out.read_text() == corrected


def test_markers_from_a_file_need_no_reference(tmp_path, files):
    rows = [(name, f"g{20 * n + gene}") for n, name in enumerate("ABC") for gene in range(10)]
    pd.DataFrame(rows, columns=["cell_type", "gene"]).to_csv(tmp_path / "m.csv", index=False)
    out = tmp_path / "labels.csv"
    annotate(method="scina-py", query=files["query"], markers=tmp_path / "m.csv", out=out)
    assert "".join(pd.read_csv(out)["label"]) == "A" * 40 + "B" * 40 + "C" * 40


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "cppy"}, "did you mean 'cp-py'"),
        ({"param": "genes=5"}, "did you mean 'n_genes'"),
        ({"label": "celtype"}, "did you mean 'cell_type'"),
        ({"out": "labels.txt"}, "must end in .csv or .h5ad"),
        ({"out": "query.h5ad"}, "would overwrite the query"),
        ({"query": "absent.h5ad"}, "no such file"),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, monkeypatch, files, changes, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=message):
        annotate(**{"method": "cp-py", "out": "labels.csv"} | files | changes)
    assert not (tmp_path / "labels.csv").exists()
