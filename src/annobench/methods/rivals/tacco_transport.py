"""TACCO (Mages et al. 2023): optimal transport, as its examples on single cells run it."""

import pandas as pd
import tacco
from anndata import AnnData
from rival_steps import as_answer, type_codes


def annotate(reference: AnnData, query: AnnData, multi_center: int | None) -> pd.DataFrame:
    """A cell gets the type that explains most of its counts. That share is its confidence."""
    codes, types = type_codes(reference)
    reference.obs["code"] = pd.Categorical(codes.astype(str))
    shares = tacco.tl.annotate(
        query, reference, "code", multi_center=multi_center, assume_valid_counts=True, verbose=0
    )
    # It leaves out the cells and types that have no counts in the genes that it keeps.
    shares = shares.reindex(index=query.obs_names, columns=map(str, range(len(types)))).fillna(0)
    answer = as_answer(shares, types)
    return answer.assign(label=answer["label"].where(answer["confidence"] > 0))
