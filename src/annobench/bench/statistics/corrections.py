"""Corrections for making many tests at once."""

import numpy as np


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's step-down correction. A missing P stays missing, and is no test."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)
