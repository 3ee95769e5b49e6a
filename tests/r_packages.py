"""Skipping the tests whose R packages are absent."""

import os
from functools import cache
from importlib.util import find_spec

import pytest

from annobench.methods.rbridge.packages import r_versions

REQUIRED_IN_CI = {"R", "rpy2", "Seurat", "SingleR"}


@cache
def _missing(packages):
    absent = {name for name, version in r_versions(packages).items() if version is None}
    return absent if find_spec("rpy2") else absent | {"rpy2"}


def require_r(*packages):
    """Skip unless R, rpy2 and the packages are installed. CI must have Seurat and SingleR."""
    missing = _missing(packages)
    if os.environ.get("CI") == "true" and (required := missing & REQUIRED_IN_CI):
        pytest.fail(f"CI needs {', '.join(sorted(required))}")
    if missing:
        pytest.skip(f"needs {', '.join(sorted(missing))}")
