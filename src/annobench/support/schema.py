"""What every section of the config has in common."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A mapping that refuses unknown keys. A label typed as `0` or `1` counts as text."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def read_built_in(path: Path) -> dict[str, Any]:
    """A YAML file of ours, by the quick loader: every command reads dozens."""
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)
