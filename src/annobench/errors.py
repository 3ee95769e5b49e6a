"""Errors whose message is written for users, and shown without a traceback."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher, get_close_matches

CLOSE = 0.75  # the share of two names' letters that match, in order
FEW_CHOICES = 12


class InputError(ValueError):
    """A config, file or argument that can't be used. The message names the remedy."""


class NotApplicableError(InputError):
    """A method can't take this task: too few types, cells or genes, for example."""


class NotInstalledError(InputError):
    """A package is missing. The message says how to get it."""


_OPTIONS: ContextVar[Mapping[str, str] | None] = ContextVar("options", default=None)


def setting(key: str, example: str = "") -> str:
    """A dataset's key, as the user can give it where they are now."""
    options, typed = _OPTIONS.get(), f"`{key}: {example}`" if example else f"`{key}`"
    if options is None:
        return typed
    return options.get(key, f"{typed}, for a dataset that a config file defines")


@contextmanager
def offering(**options: str) -> Iterator[None]:
    """Within the block, messages name these options in place of a dataset's keys."""
    token = _OPTIONS.set({**(_OPTIONS.get() or {}), **options})
    try:
        yield
    finally:
        _OPTIONS.reset(token)


def nearest(name: str, valid: Iterable[str], count: int = 1) -> list[str]:
    """The valid names most like `name`, whatever their letter case, and however unlike it."""
    by_folded = {choice.casefold(): choice for choice in sorted(valid)}
    matches = get_close_matches(name.casefold(), by_folded, n=count, cutoff=0)
    return [by_folded[match] for match in matches]


def close_names(name: str, valid: Iterable[str]) -> list[str]:
    """The nearest, if it is close."""
    return nearest(name, [choice for choice in valid if _is_close(name, choice)])


def unknown_name(what: str, name: str, valid: Iterable[str]) -> str:
    """Names a mistake, and the valid name that is close to it or else, if they are few, all."""
    choices = sorted(set(valid))
    mistake = f"unknown {what} {name!r}"
    if close := close_names(name, choices):
        return f"{mistake}; did you mean {close[0]!r}?"
    if 0 < len(choices) <= FEW_CHOICES:
        return f"{mistake}; choose from {', '.join(map(repr, choices))}."
    return f"{mistake}."


def _is_close(name: str, choice: str) -> bool:
    """A slip of typing, or one name with words left out or added: `scmap` for `scmap-cell-py`."""
    name, choice = name.casefold(), choice.casefold()
    fewer, more = sorted((set(re.findall(r"[^\W_]+", one)) for one in (name, choice)), key=len)
    return (
        SequenceMatcher(None, name, choice).ratio() >= CLOSE
        or sorted(name) == sorted(choice)
        or (fewer <= more and len("".join(fewer)) > 2)
    )
