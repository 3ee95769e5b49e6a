"""Reads back the swept parameters of a run."""

import re
from collections.abc import Mapping
from typing import Any


def swept(variant: str) -> dict[str, str]:
    """From a row's `variant`, such as `score=cim, min_votes=7`."""
    return dict(re.findall(r"(\w+)=(.*?)(?:, (?=\w+=)|$)", variant))


def varied(variant: str, defaults: Mapping[str, Any]) -> list[str]:
    """The parameters that a sweep has moved off the method's own values."""
    return [name for name, text in swept(variant).items() if not _same(text, defaults[name])]


def _same(text: str, value: Any) -> bool:
    try:
        return float(text) == float(value)
    except (TypeError, ValueError):
        return text == str(value)
