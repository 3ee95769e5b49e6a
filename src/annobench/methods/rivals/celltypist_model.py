"""CellTypist (Domínguez Conde et al. 2022), trained on the reference."""

from typing import Any

import celltypist
import numpy as np
import pandas as pd
from anndata import AnnData
from rival_steps import as_answer, log_normalised, on_shared_genes, type_codes


def annotate(
    reference: AnnData,
    query: AnnData,
    seed: int,
    reject: bool = False,
    majority_voting: bool = False,
    **training: Any,
) -> pd.DataFrame:
    """With `reject`, a cell needs a probability above 0.5, as in the package's "prob match"."""
    codes, types = type_codes(reference)
    # Genes that the query lacks would take weight from the others.
    new = log_normalised(query)
    known, _ = on_shared_genes(log_normalised(reference), new)
    if (known.X.getnnz(axis=0) > 0).sum() <= training["top_genes"]:
        training["feature_selection"] = False
    # The package joins and splits labels at "|", so it is given their positions instead.
    model = celltypist.train(known, codes, check_expression=False, random_state=seed, **training)
    result = celltypist.annotate(new, model=model, majority_voting=majority_voting)
    order = np.argsort(result.probability_matrix.columns.astype(int))
    answer = as_answer(result.probability_matrix.to_numpy()[:, order], types)
    column = "majority_voting" if majority_voting else "predicted_labels"
    answer["label"] = types[result.predicted_labels[column].astype(int)]
    return answer.assign(label=answer["label"].mask(reject & (answer["confidence"] <= 0.5)))
