"""What every section of the config has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A mapping that refuses unknown keys. A label typed as `0` or `1` counts as text."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)
