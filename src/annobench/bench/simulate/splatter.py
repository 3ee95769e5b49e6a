"""The Splat model through the R package Splatter."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from annobench.bench.config.splat import SplatParameters
from annobench.methods.rbridge import convert, session

SCRIPT = Path(__file__).with_suffix(".R")


def splatter(*, seed: int = 0, **parameters: Any) -> AnnData:
    """Simulate counts with Splatter itself, from the arguments that `annobench.splat` takes.

    Counts after dropout are in `X`, those before it in `layers["true"]`, and the groups in
    `obs["cell_type"]`.
    """
    settings = SplatParameters(**parameters)
    simulate = session.load_function(SCRIPT, "simulate", ["splatter"])
    observed, true, groups = session.call(simulate, convert.value_to_r(_renamed(settings, seed)))
    labels = [f"Group{number}" for number in convert.numbers_from_r(groups, np.int64)]
    cells = AnnData(
        convert.matrix_from_r(observed, np.int32),
        layers={"true": convert.matrix_from_r(true, np.int32)},
    )
    cells.obs_names = [f"Cell{number + 1}" for number in range(cells.n_obs)]
    cells.var_names = [f"Gene{number + 1}" for number in range(cells.n_vars)]
    cells.obs["cell_type"] = pd.Categorical(labels)
    return cells


def _renamed(settings: SplatParameters, seed: int) -> dict[str, Any]:
    """The settings in Splatter's spelling, where `de_fac_scale` is `de.facScale`."""
    values = settings.model_dump(exclude_none=True) | {"group_prob": settings.group_shares}
    renamed = {
        "batchCells": values.pop("n_cells"),
        "nGenes": values.pop("n_genes"),
        "seed": convert.seed_to_r(seed),
    }
    for name, value in values.items():
        topic, word, *rest = name.split("_")
        renamed[f"{topic}.{word}{''.join(map(str.title, rest))}"] = value
    return renamed | {"dropout.type": "none" if settings.dropout_mid is None else "experiment"}
