"""The manual's recipe for a Seurat user."""

import os
import re
import subprocess

import pandas as pd
from commands import BIN
from r_packages import require_r
from tissue import even, tissue

from annobench.project import ROOT

BEFORE = """
suppressMessages(library(SeuratObject))
cells <- CreateSeuratObject(t(as.matrix(read.csv("counts.csv", row.names = 1))))
cells$seurat_clusters <- factor(read.csv("clusters.csv")$cluster)
"""
AFTER = 'write.csv(cells@meta.data, "result.csv")'


def test_the_labels_come_back_into_the_object(tmp_path):
    require_r("Seurat")
    [recipe] = re.findall(r"```r\n(.*?)```", (ROOT / "docs/labelling.md").read_text(), re.DOTALL)
    query = tissue(even(15, "ABC"), seed=1)
    tissue(even(20, "ABC")).write_h5ad(tmp_path / "atlas.h5ad")
    query.to_df().to_csv(tmp_path / "counts.csv")
    pd.DataFrame({"cluster": pd.factorize(query.obs["cell_type"])[0]}).to_csv(
        tmp_path / "clusters.csv"
    )
    (tmp_path / "recipe.R").write_text(BEFORE + recipe + AFTER)
    variables = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["Rscript", "recipe.R"], cwd=tmp_path, env=variables, check=True)
    result = pd.read_csv(tmp_path / "result.csv", index_col=0)
    assert list(result["label"]) == list(result["cluster_label"]) == list(query.obs["cell_type"])
