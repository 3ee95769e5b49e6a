"""popV (Ergen et al. 2024): a vote of its own classifiers, trained on the reference."""

import os
from tempfile import TemporaryDirectory

import pandas as pd
import popv
from anndata import AnnData
from rival_steps import batches, on_shared_genes, threads, type_codes


def annotate(reference: AnnData, query: AnnData, seed: int, n_genes: int) -> pd.DataFrame:
    """Without the Cell Ontology, whose names few references use; so OnClass does not vote.

    The confidence is the share of the votes. popV gives no type to a cell with under 30 counts.
    """
    popv.settings.seed = seed
    popv.settings.n_jobs = threads() or os.cpu_count()
    popv.settings.compute_umap_embedding = False
    codes, types = type_codes(reference)
    known, new = on_shared_genes(reference, query)
    for cells, side in ((known, "reference"), (new, "query")):
        cells.X = cells.X.rint()  # it refuses RSEM's fractional counts
        cells.obs = pd.DataFrame({"batch": batches(cells, side)}, cells.obs_names)
    known.obs["label"] = [f"type {code}" for code in codes]
    with TemporaryDirectory() as folder:
        both = popv.preprocessing.Process_Query(
            new,
            known,
            ref_labels_key="label",
            ref_batch_key="batch",
            query_batch_key="batch",
            cl_obo_folder=False,
            save_path_trained_models=folder,
            hvg=n_genes if n_genes < known.n_vars else None,
        ).adata
        popv.annotation.annotate_data(both)
    votes = both.obs[both.obs["_dataset"] == "query"].reindex(query.obs_names)
    names = {f"type {code}": name for code, name in enumerate(types)}
    voters = len(both.uns["prediction_keys"])
    return pd.DataFrame(
        {
            "label": votes["popv_prediction"].astype(object).map(names),
            "confidence": votes["popv_prediction_score"].astype(float) / voters,
        }
    )
