"""CellTypist, from its own package, trained on the reference."""

import celltypist
import numpy as np
import scanpy as sc
from anndata import AnnData

from annobench.methods.contract import Prediction
from annobench.methods.steps.expression import SIZE_FACTOR, type_codes


def annotate(reference: AnnData, query: AnnData, reject: bool = False) -> Prediction:
    """With `reject`, a cell needs a probability above 0.5, as in the package's "prob match"."""
    codes, types = type_codes(reference)
    # The package joins and splits labels at "|", so it is given their positions instead.
    model = celltypist.train(_normalised(reference), labels=codes, check_expression=False, n_jobs=1)
    result = celltypist.annotate(_normalised(query), model=model)
    order = np.argsort(result.decision_matrix.columns.astype(int))
    best = result.decision_matrix.to_numpy()[:, order].argmax(axis=1)
    probabilities = result.probability_matrix.to_numpy()[:, order]
    confidence = probabilities.max(axis=1)
    if reject:
        best[confidence <= 0.5] = -1
    return Prediction.from_codes(best, types, confidence, probabilities)


def _normalised(cells: AnnData) -> AnnData:
    values = AnnData(cells.X.copy(), var=cells.var[[]])
    sc.pp.normalize_total(values, target_sum=SIZE_FACTOR)
    sc.pp.log1p(values)
    return values
