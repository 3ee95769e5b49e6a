"""Errors whose message is written for users, and shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A config, file or argument that can't be used. The message names the remedy."""


class NotApplicableError(InputError):
    """A method can't take this task: too few types, cells or genes, for example."""


class NotInstalledError(InputError):
    """A package is missing. The message says how to get it."""


def nearest(name: str, valid: Iterable[str], count: int = 1) -> list[str]:
    """The valid names most like `name`, whatever their letter case."""
    by_folded = {choice.casefold(): choice for choice in valid}
    matches = get_close_matches(name.casefold(), by_folded, n=count, cutoff=0)
    return [by_folded[match] for match in matches]


def unknown_name(what: str, name: str, valid: Iterable[str]) -> str:
    """One line that names a mistake and the nearest valid name."""
    hint = "".join(f"; did you mean {match!r}?" for match in nearest(name, valid))
    return f"unknown {what} {name!r}{hint}"
