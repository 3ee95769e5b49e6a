"""A vote among several methods."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.calling import call_method
from annobench.methods.contract import Prediction
from annobench.methods.record import MethodSpec


def annotate(
    members: Mapping[str, tuple[MethodSpec, Callable]],
    reference: AnnData,
    query: AnnData,
    seed: int,
    methods: list[str] | str,
) -> Prediction:
    """Each cell gets its commonest answer, "no type" included; a tie goes to the first member.

    `members` are the loaded `methods`. The confidence is the share of them that agree.
    """
    answers = {}
    for name, (spec, function) in members.items():
        try:
            prediction, _ = call_method(
                spec, function, reference=reference, markers=None, query=query, seed=seed
            )
        except NotApplicableError as error:
            raise NotApplicableError(f"its member {name}: {error}") from error
        answers[f"label_{name}"] = prediction.labels
    votes = np.column_stack(list(answers.values()))
    agreement = (votes[:, :, None] == votes[:, None, :]).mean(axis=2)
    labels = votes[np.arange(len(votes)), agreement.argmax(axis=1)]
    confidence = agreement.max(axis=1)
    return Prediction(labels, confidence, details=pd.DataFrame({"agreement": confidence} | answers))
