"""The marker lists and datasets on which the marker-based packages' output was recorded."""

from functools import cache

import anndata
import pandas as pd
from recorded import as_method_input, shared


@cache
def panglaodb_lists():
    path = shared("markers/PanglaoDB_markers_27_Mar_2020.tsv.gz")
    table = pd.read_csv(path, sep="\t", keep_default_na=False).query("species != 'Mm'")
    lists = table.groupby("cell type")["official gene symbol"].agg(list)
    return {name: genes for name, genes in lists.items() if 5 <= len(genes) <= 300}


@cache
def labelled_query(name):
    """Indexed by gene symbol, or by identifier where that repeats. Shared between tests."""
    file = "originals/real-a/query.h5ad" if name == "real-a" else f"data/{name}.h5ad"
    cells = anndata.read_h5ad(shared(file))
    genes = pd.Index(cells.var.get("gene_symbol", cells.var_names).astype(str))
    genes = genes.where(~genes.duplicated(), cells.var_names)
    return as_method_input(cells.X, genes, cells.obs["cell_type"], cells.obs_names)
