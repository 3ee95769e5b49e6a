"""CellAssign (Zhang et al. 2019), as scvi-tools implements it."""

import numpy as np
import pandas as pd
import scvi
from anndata import AnnData
from scvi.external import CellAssign

from annobench.errors import NotApplicableError
from annobench.methods.contract import Markers, Prediction
from annobench.methods.steps.expression import cell_totals
from annobench.methods.steps.marker_sets import MarkerSets

DEFAULT_BATCH_CELLS = 1024
# Training keeps several arrays of cells x markers x types x 10 values: a peak of 3 GB here.
BATCH_VALUES = 2**23


def annotate(markers: Markers, query: AnnData, max_epochs: int = 400, seed: int = 0) -> Prediction:
    """The most probable type. A cell without any count gets none."""
    expressed = np.zeros(query.n_vars, bool)
    expressed[query.X.indices] = True
    sets = MarkerSets.find(markers, query.var_names[expressed])
    has_markers = sets.sizes > 0
    if has_markers.sum() < 2 or len(sets.columns) < 2:
        raise NotApplicableError("CellAssign needs two types with markers that the query expresses")
    columns = np.flatnonzero(expressed)[sets.columns]
    is_marker = pd.DataFrame(
        sets.membership.toarray()[:, has_markers] > 0,
        index=query.var_names[columns],
        columns=pd.Index(list(markers))[has_markers],
    ).astype(int)

    totals = cell_totals(query.X)
    counted = totals > 0
    cells = AnnData(query.X[:, columns][counted], var=is_marker[[]])
    cells.obs["size_factor"] = totals[counted] / totals[counted].mean()

    batch_size = int(np.clip(BATCH_VALUES // is_marker.size, 1, DEFAULT_BATCH_CELLS))
    scvi.settings.seed = seed
    scvi.settings.batch_size = batch_size  # `predict` takes it from here
    CellAssign.setup_anndata(cells, size_factor_key="size_factor")
    model = CellAssign(cells, is_marker)
    model.train(max_epochs, accelerator="cpu", batch_size=batch_size, enable_progress_bar=False)

    probabilities = np.zeros((query.n_obs, is_marker.shape[1]))
    probabilities[counted] = model.predict()
    codes = np.where(counted, probabilities.argmax(axis=1), -1)
    return Prediction.from_codes(codes, is_marker.columns, probabilities.max(axis=1), probabilities)
