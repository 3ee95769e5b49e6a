"""Each rival from its makers' package, with its default settings, in its own environment."""

import os

import anndata
import numpy as np
import pytest
import yaml
from tissue import even, tissue

from annobench.bench.config.load import load_study
from annobench.methods.loading import load_method
from annobench.methods.record import BUILT_IN_FOLDER

pytestmark = pytest.mark.skipif(
    not os.environ.get("ANNOBENCH_TEST_RIVALS"), reason="builds environments: `make test-rivals`"
)
RECORDS = yaml.safe_load((BUILT_IN_FOLDER / "rivals" / "rivals.yaml").read_text())
WITH_A_REFERENCE = [name for name, record in RECORDS.items() if "needs" not in record]
# Names that a package could split, or take for a number or a gap.
NAMES = {"A": "T|NK", "B": "1", "C": "NA"}


def donors(side, protocols):
    parts = [
        tissue(even(20, list(NAMES)), seed=seed + 10 * len(side), protocol=protocol)
        for seed, protocol in enumerate(protocols)
    ]
    cells = anndata.concat(parts, label="group", index_unique=side)
    cells.obs["cell_type"] = cells.obs["cell_type"].map(NAMES).astype("category")
    return cells


@pytest.mark.parametrize("name", WITH_A_REFERENCE)
def test_a_rival_labels_two_donors_of_another_protocol(name):
    study = load_study({})
    spec = study.method(name)
    reference, query = donors("reference", [0, 0.1]), donors("query", [0.3, 0.4])
    truth = query.obs.pop("cell_type").to_numpy(object)
    prediction = load_method(spec, study.cache)(reference, query, seed=1, **spec.params)
    assert np.mean(prediction.labels == truth) > 0.9
    assert 0.5 < np.median(prediction.confidence) <= 1.001
