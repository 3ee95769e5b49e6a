"""Lays a user's config over the defaults, without letting our study leak into theirs."""

from collections.abc import Mapping
from typing import Any

from annobench.config.methods import built_in_methods
from annobench.errors import InputError, unknown_name

Raw = dict[str, Any]

DEFINITIONS = ("datasets", "pairs", "simulations", "markers", "methods", "experiments")
MAPPINGS = (*DEFINITIONS, "run", "limits")
CODE_KEYS = {"python", "r", "sklearn"}
GENERAL_EXPERIMENTS = ("intra", "inter")


def lay_over(defaults: Raw, user: Mapping[str, Any]) -> Raw:
    """The config to validate. Every experiment in it lists its methods."""
    theirs = {name: _mapping(user, name) for name in MAPPINGS}
    theirs["run"] = {key: names for key, names in theirs["run"].items() if names is not None}
    merged = {**defaults, **user} | {
        name: defaults.get(name, {}) | entries for name, entries in theirs.items()
    }
    merged["methods"] = dict(built_in_methods()) | {
        name: _resolve_variant(name, entry) for name, entry in theirs["methods"].items()
    }
    has_own_data = bool(theirs["datasets"] or theirs["simulations"])
    merged["run"] = _selection(defaults["run"], theirs, has_own_data) | theirs["run"]

    def methods_beside(ours: list[str]) -> list[str]:
        return theirs["run"].get("methods", [*ours, *theirs["methods"]])

    for name, entry in merged["experiments"].items():
        if name not in theirs["experiments"]:
            entry = entry | {"methods": methods_beside(entry["methods"])}
            if has_own_data and entry["kind"] != "transfer":
                # Our series of simulations are what those experiments are; the rest are designs.
                entry = entry | {"datasets": None, "pairs": None}
        elif isinstance(entry, dict) and entry.get("methods") is None:
            like = "markers" if entry.get("kind") == "markers" else "inter"
            entry = entry | {"methods": methods_beside(defaults["experiments"][like]["methods"])}
        merged["experiments"][name] = entry
    return merged


def _mapping(user: Mapping[str, Any], name: str) -> Raw:
    entries = user.get(name) or {}
    if not isinstance(entries, Mapping):
        hint = f"; to choose among them, use run.{name}" if name in DEFINITIONS else ""
        raise InputError(f"{name}: must be a mapping of names to values{hint}")
    return {str(key): value for key, value in entries.items()}


def _selection(ours: Raw, theirs: dict[str, Raw], has_own_data: bool) -> Raw:
    """What runs where the user's `run` is silent."""
    selection = {
        "experiments": [*(GENERAL_EXPERIMENTS if has_own_data else ours["experiments"])],
        "datasets": [] if has_own_data else [*ours["datasets"]],
        "pairs": [] if has_own_data else [*ours["pairs"]],
        "markers": [] if theirs["markers"] else [*ours["markers"]],
    }
    for name in selection:
        selection[name] += theirs[name]
    selection["pairs"] += theirs["simulations"]
    if theirs["markers"]:
        selection["experiments"].append("markers")
    return selection


def _resolve_variant(name: str, entry: Any) -> Any:
    """An entry without code is a built-in method, named by `method`, with other parameters."""
    if not isinstance(entry, dict) or CODE_KEYS & entry.keys():
        return entry
    built_in = built_in_methods()
    base = str(entry.get("method", name))
    if base not in built_in:
        if "method" in entry:
            raise InputError(f"methods.{name}.method: {unknown_name('method', base, built_in)}")
        return entry
    record = built_in[base].model_dump()
    changes = {key: value for key, value in entry.items() if key != "method"}
    if isinstance(changes.get("params"), dict):
        for key in changes["params"]:
            if key not in record["params"] and not record["sklearn"]:
                mistake = unknown_name("parameter", str(key), record["params"])
                raise InputError(f"methods.{name}.params: {mistake}")
        changes["params"] = record["params"] | changes["params"]
    return record | changes
