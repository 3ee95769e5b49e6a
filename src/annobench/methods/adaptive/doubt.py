"""From the evidence about a cell to its confidence, novelty and status."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from annobench.methods.contract import STATUSES

Evidence = Mapping[str, np.ndarray]

# Log-odds, fitted by benchmarks/adaptive_doubt.py on the families that are not held out.
CONFIDENCE = {
    "constant": -3.21,
    "lead": 0.75,
    "unadapted_margin": 0.64,
    "purity": 2.0,
    "level_around": 2.77,
    "rival": -1.7,
    "precision": 0.27,
}
NOVELTY = {
    "constant": 0.9,
    "markers": -3.75,
    "outranked": 1.31,
    "lead_around": -1.99,
    "purity": 1.26,
    "excess": 0.67,
}
DOUBLET = {"constant": -8.52, "mixture_gain": 0.34, "size": 5.66, "deviations": 0.21}
# Novelty is fitted as if half of all cells were novel. Few are, so it takes more to say so.
NOVEL, MAYBE_NOVEL = 2.7, -0.75
# A cluster that lies so far from better claimants to its type is novel on that sign alone.
OUTRANKED, OUTRANKED_SLOPE = 1.12, 8
# As the sample's fit falls between these, the reference is taken to be of another tissue.
POOR_FITS, MISFIT_LOG_ODDS = (1.1, 1.45), 4.6
ENOUGH_GENES = 300  # a smaller panel says less about the sample's fit
LEAST_SURE_FIT = 1.35
ONE_CELL = 2  # the log-odds that a lone cell's noise is worth
FEW_GENES = 2.5  # a cell that detects so few can look just like a type by chance
SURE = 0.8
ALTERED = 0.8  # in logarithms: a surplus beyond that of the sample's other types
CLEAR_DOUBLET, MAYBE_DOUBLET = 0.75, -1.5
LIKELY_MIXTURE = 2  # a gain that raises doubt even in a cell of usual size
MOST_DOUBLET_LEVEL = 0.7  # of its type's usual score; a cell with more has only taken up stray RNA


def confidence(found: Evidence) -> np.ndarray:
    return expit(_log_odds(CONFIDENCE, found)) * -np.expm1(-found["detected"] / FEW_GENES)


def novelty_log_odds(found: Evidence, same_tissue: bool = False) -> np.ndarray:
    """Above 0 is novel."""
    misfit = np.interp(found["fit_of_sample"], POOR_FITS, (MISFIT_LOG_ODDS, 0))
    misfit *= 0 if same_tissue else np.minimum(found["genes"] / ENOUGH_GENES, 1)
    outranked = OUTRANKED_SLOPE * (found["outranked"] - OUTRANKED)
    log_odds = np.maximum(_log_odds(NOVELTY, found) + misfit - NOVEL, outranked)
    return log_odds - ONE_CELL / found["cells"] ** 2


def statuses(found: Evidence, confidence: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Positions in `STATUSES`. The first that applies counts."""
    doublet = np.where(found["deviations"] > 0, _log_odds(DOUBLET, found), -np.inf)
    may_be_doublet = (doublet > MAYBE_DOUBLET) | (found["mixture_gain"] > LIKELY_MIXTURE)
    is_unsure = (confidence < SURE) | may_be_doublet | (found["fit_of_sample"] < LEAST_SURE_FIT)
    signs = {
        "doublet": (doublet > CLEAR_DOUBLET) & (found["level"] < MOST_DOUBLET_LEVEL),
        "novel": log_odds > 0,
        "altered": ~is_unsure & (found["excess"] > ALTERED),
        "doubtful": is_unsure | (log_odds > MAYBE_NOVEL - NOVEL),
    }
    codes = [STATUSES.index(name) for name in signs]
    return np.select(list(signs.values()), codes, STATUSES.index("sure"))


def _log_odds(weights: Mapping[str, float], found: Evidence) -> np.ndarray:
    terms = (weight * found[name] for name, weight in weights.items() if name != "constant")
    return weights["constant"] + sum(terms)  # type: ignore[return-value]
