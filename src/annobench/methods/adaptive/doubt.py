"""From the evidence about a cell to its confidence, novelty and status."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from annobench.methods.contract import STATUSES

Evidence = Mapping[str, np.ndarray]

# Log-odds, fitted by benchmarks/adaptive_doubt.py on the families that are not held out.
CONFIDENCE = {
    "constant": -3.11,
    "lead": 1.05,
    "unadapted_margin": 0.6,
    "purity": 2.19,
    "level_around": 1.92,
    "rival": -1.3,
    "precision": 0.25,
}
NOVELTY = {
    "constant": 0.7,
    "markers": -4.12,
    "outranked": 1.25,
    "lead_around": -1.82,
    "purity": 1.69,
    "excess": 0.64,
}
# Novelty is fitted as if half of all cells were novel. Few are, so it takes more to say so.
NOVEL, MAYBE_NOVEL = 2.1, -0.75
# A cluster that lies so far from better claimants to its type is novel on that sign alone.
OUTRANKED, OUTRANKED_SLOPE = 1.05, 8
# As the sample's fit falls between these, the reference is taken to be of another tissue.
POOR_FITS, MISFIT_LOG_ODDS = (1.0, 1.4), 4
ENOUGH_GENES = 300  # a smaller panel says less about that
LEAST_SURE_FIT = 1.3
SURE = 0.8
ALTERED = 0.9  # in logarithms: a surplus beyond that of the sample's other types
# A doublet holds at least this part of a second type, by this many standard deviations.
DOUBLET, MAYBE_DOUBLET = (0.3, 3), (0.2, 2.5)
LEAST_DOUBLET_FIT = 0.95  # the two types explain it about as well as one explains a single cell
LEAST_DOUBLET_SIZE = 1  # it detects as many genes as a usual cell of the larger type


def confidence(found: Evidence) -> np.ndarray:
    return expit(_log_odds(CONFIDENCE, found))


def novelty_log_odds(found: Evidence) -> np.ndarray:
    """Above 0 is novel."""
    misfit = np.interp(found["fit_of_sample"], POOR_FITS, (MISFIT_LOG_ODDS, 0))
    misfit *= np.minimum(found["genes"] / ENOUGH_GENES, 1)
    outranked = OUTRANKED_SLOPE * (found["outranked"] - OUTRANKED)
    return np.maximum(_log_odds(NOVELTY, found) + misfit - NOVEL, outranked)


def statuses(found: Evidence, confidence: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Positions in `STATUSES`. The first that applies counts."""
    is_doublet, may_be_doublet = (
        (found["part"] > part) & (found["deviations"] > deviations)
        for part, deviations in (DOUBLET, MAYBE_DOUBLET)
    )
    is_unsure = (confidence < SURE) | may_be_doublet | (found["fit_of_sample"] < LEAST_SURE_FIT)
    signs = {
        "doublet": is_doublet
        & (found["fit"] > LEAST_DOUBLET_FIT)
        & (found["size"] > LEAST_DOUBLET_SIZE),
        "novel": log_odds > 0,
        "altered": ~is_unsure & (found["excess"] > ALTERED),
        "doubtful": is_unsure | (log_odds > MAYBE_NOVEL - NOVEL),
    }
    codes = [STATUSES.index(name) for name in signs]
    return np.select(list(signs.values()), codes, STATUSES.index("sure"))


def _log_odds(weights: Mapping[str, float], found: Evidence) -> np.ndarray:
    terms = (weight * found[name] for name, weight in weights.items() if name != "constant")
    return weights["constant"] + sum(terms)  # type: ignore[return-value]
