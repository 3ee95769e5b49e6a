"""scANVI (Xu et al. 2021), on an scVI model like that of scvi-tools' tutorial on label transfer."""

import anndata
import numpy as np
import pandas as pd
import scanpy as sc
import scvi
from anndata import AnnData
from rival_steps import as_answer, batches, on_shared_genes, type_codes

UNLABELLED = "none"


def annotate(
    reference: AnnData,
    query: AnnData,
    seed: int,
    n_genes: int,
    n_latent: int,
    n_layers: int,
    max_epochs: int | None,
    classifier_epochs: int | None,
    n_samples_per_label: int | None,
) -> pd.DataFrame:
    """On a GPU if there is one. Where a setting is None, the package chooses."""
    scvi.settings.seed = seed
    codes, types = type_codes(reference)
    both = anndata.concat(on_shared_genes(reference, query), label="side", index_unique="-")
    both.X = both.X.rint()  # its likelihood is of whole counts, and RSEM's are not
    both.X.eliminate_zeros()
    both = both[:, both.X.getnnz(axis=0) >= 3].copy()
    both.obs["batch"] = np.append(batches(reference, "reference"), batches(query, "query"))
    both.obs["label"] = [*map(str, codes), *[UNLABELLED] * query.n_obs]
    sc.pp.highly_variable_genes(
        both, flavor="seurat_v3", n_top_genes=n_genes, batch_key="side", subset=True, span=1
    )
    scvi.model.SCVI.setup_anndata(both, batch_key="batch")
    unsupervised = scvi.model.SCVI(both, n_layers=n_layers, n_latent=n_latent)
    unsupervised.train(max_epochs, enable_progress_bar=False)
    model = scvi.model.SCANVI.from_scvi_model(unsupervised, UNLABELLED, labels_key="label")
    model.train(classifier_epochs, n_samples_per_label, enable_progress_bar=False)
    probabilities = model.predict(indices=np.arange(reference.n_obs, both.n_obs), soft=True)
    return as_answer(probabilities[[str(code) for code in range(len(types))]], types)
