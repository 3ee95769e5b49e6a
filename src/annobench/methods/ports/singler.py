"""SingleR 2.0.0 (Aran et al. 2019, as rewritten for Bioconductor), on pseudo-bulk profiles."""

import numpy as np
from anndata import AnnData

from annobench.methods.contract import Prediction
from annobench.methods.ports.singler_markers import (
    CELLS_PER_BLOCK,
    PairMarkers,
    Scorer,
    close_to_best,
    lead_over_median,
    markers_per_pair,
)
from annobench.methods.steps.expression import pseudo_bulk, type_codes
from annobench.support.threads import map_cells

UNDEFINED_SCORE = 0.5  # what the package's distance between ranks gives for a constant cell
PRUNING_MADS = 3 * 1.4826


def annotate(reference: AnnData, query: AnnData, reject: bool = False) -> Prediction:
    """Label by Spearman correlation, then tell close types apart on their own markers.

    With `reject`, the labels are the package's pruned ones.
    """
    _, types = type_codes(reference)
    reference_columns = reference.var_names.get_indexer(query.var_names)
    shared = np.flatnonzero(reference_columns >= 0)
    length = int(markers_per_pair(500, len(types)))
    markers = PairMarkers(pseudo_bulk(reference, reference_columns[shared]), shared, length)

    def classify(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        return _classify(Scorer(markers, query, rows, length), length)

    results = map_cells(classify, query.n_obs, CELLS_PER_BLOCK)
    codes, scores = (np.concatenate(parts) for parts in zip(*results, strict=True))
    lead = lead_over_median(scores, codes)
    if reject:
        codes = np.where(_is_low_outlier(lead, codes), -1, codes)
    return Prediction.from_codes(codes, types, lead, scores)


def _classify(scorer: Scorer, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels after fine-tuning, and the scores of the first pass."""
    scores = first_pass = _defined(scorer.scores())
    codes = scores.argmax(axis=1)
    candidates = np.ones(scores.shape, bool)
    while True:
        close = candidates & close_to_best(scores)
        left = close.sum(axis=1)
        tuning = (left > 1) & (left < candidates.sum(axis=1))
        if not tuning.any():
            return codes, first_pass
        candidates = close & tuning[:, None]
        scorer.narrow(candidates, length)
        scores = _defined(scorer.scores())
        codes[tuning] = scores[tuning].argmax(axis=1)


def _defined(scores: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(scores), UNDEFINED_SCORE, scores)


def _is_low_outlier(lead: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Whether a cell's lead is far below that of the other cells with its label."""
    low = np.zeros(len(codes), bool)
    for code in np.unique(codes):
        members = codes == code
        centre = np.median(lead[members])
        spread = np.median(np.abs(lead[members] - centre))
        low[members] = lead[members] < centre - PRUNING_MADS * spread
    return low
