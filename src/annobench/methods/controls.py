"""Methods that ignore expression, and so show the floor of each metric."""

import numpy as np
from anndata import AnnData

from annobench.methods.contract import Prediction
from annobench.methods.steps.expression import type_codes


def majority(reference: AnnData, query: AnnData) -> Prediction:
    """Every cell gets the reference's commonest type."""
    codes, types = type_codes(reference)
    return Prediction.from_codes(np.full(query.n_obs, np.bincount(codes).argmax()), types)


def random(reference: AnnData, query: AnnData, seed: int) -> Prediction:
    """Each cell gets the type of a reference cell drawn at random."""
    codes, types = type_codes(reference)
    return Prediction.from_codes(np.random.default_rng(seed).choice(codes, query.n_obs), types)
