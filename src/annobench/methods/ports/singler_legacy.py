"""SingleR 1.0.1 (Aran et al. 2019), the first package of that name, which Huang et al. ran."""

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

FIRST_PASS_MARKERS = 500
TUNING_MARKERS = 1000
FEWEST_TUNING_GENES = 20


def annotate(reference: AnnData, query: AnnData) -> Prediction:
    """Label by Spearman correlation, then drop the worst of the close types until one is left."""
    _, types = type_codes(reference)
    markers = PairMarkers(
        pseudo_bulk(reference, np.arange(reference.n_vars)),
        query.var_names.get_indexer(reference.var_names),
        int(markers_per_pair(TUNING_MARKERS, 2)),
    )
    first_length = int(markers_per_pair(FIRST_PASS_MARKERS, len(types)))

    def classify(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        scorer = Scorer(markers, query, rows, first_length)
        scores = np.nan_to_num(scorer.scores())
        if len(types) == 2:
            return scores.argmax(axis=1), scores
        return _fine_tune(scorer, close_to_best(scores)), scores

    results = map_cells(classify, query.n_obs, CELLS_PER_BLOCK)
    codes, scores = (np.concatenate(parts) for parts in zip(*results, strict=True))
    return Prediction.from_codes(codes, types, lead_over_median(scores, codes), scores)


def _fine_tune(scorer: Scorer, candidates: np.ndarray) -> np.ndarray:
    # A cell whose round can't be scored keeps its first candidate, or its last round's best.
    codes = candidates.argmax(axis=1)
    while (tuning := candidates.sum(axis=1) > 1).any():
        candidates &= tuning[:, None]
        n_candidates = np.maximum(candidates.sum(axis=1), 2)
        scorer.narrow(candidates, markers_per_pair(TUNING_MARKERS, n_candidates))
        scores = scorer.scores()
        tuning &= np.isfinite(scores).any(axis=1) & (scorer.gene_counts() >= FEWEST_TUNING_GENES)
        scores[np.isnan(scores)] = 0
        codes[tuning] = scores[tuning].argmax(axis=1)
        last_worst = -1 - np.where(candidates, scores, np.inf)[:, ::-1].argmin(axis=1)
        candidates &= close_to_best(scores) & tuning[:, None]
        candidates[np.arange(len(codes)), last_worst] = False
    return codes
