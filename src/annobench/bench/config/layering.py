"""Lays a user's config over the defaults, without letting our study leak into theirs."""

from collections.abc import Mapping
from typing import Any

from annobench.bench.paper import known_papers
from annobench.settings import section_of, with_built_in_methods

Raw = dict[str, Any]

DEFINITIONS = ("datasets", "pairs", "simulations", "markers", "methods", "experiments")
MAPPINGS = (*DEFINITIONS, "run", "limits")


def lay_over(base: Raw, studies: Mapping[str, Raw], user: Mapping[str, Any]) -> Raw:
    """The config to validate: ours, the papers' studies, then the user's.

    Every experiment in it lists its methods.
    """
    theirs = {name: section_of(user, name) for name in MAPPINGS}
    theirs["run"] = {key: names for key, names in theirs["run"].items() if names is not None}
    has_own_data = bool(theirs["datasets"] or theirs["simulations"])
    asked = theirs["run"].get("papers", [] if has_own_data else base["run"]["papers"])
    defaults = _with_studies(base, studies, _names(asked))
    merged = {**defaults, **user} | {
        name: defaults.get(name, {}) | entries for name, entries in theirs.items()
    }
    merged["methods"] = with_built_in_methods(theirs["methods"])
    merged["run"] = _selection(base, defaults["run"], theirs, has_own_data) | theirs["run"]
    if "papers" not in theirs["run"]:
        chosen = _names(merged["run"]["experiments"])
        merged["run"]["papers"] = [
            name
            for name, study in studies.items()
            if _is_called_for(name, study, name in asked, chosen, base, theirs["experiments"])
        ]

    def methods_beside(ours: list[str]) -> list[str]:
        return theirs["run"].get("methods", [*ours, *theirs["methods"]])

    for name, entry in merged["experiments"].items():
        if name not in theirs["experiments"]:
            entry = entry | {"methods": methods_beside(entry["methods"])}
            if has_own_data and entry["kind"] != "transfer":
                # Our series of simulations are what those experiments are; the rest are designs.
                entry = entry | {"datasets": None, "pairs": None}
        elif isinstance(entry, dict) and entry.get("methods") is None:
            like = _first_of_kind(base, "markers" if entry.get("kind") == "markers" else "transfer")
            entry = entry | {"methods": methods_beside(base["experiments"][like]["methods"])}
        for paper in _names(merged["run"]["papers"]):
            study = studies.get(paper, {})
            its = [*study.get("run", {}).get("experiments", []), *study.get("experiments", {})]
            if isinstance(entry, dict) and name in its:
                entry = study.get("as_published", {}) | entry
        merged["experiments"][name] = entry
    return merged


def _with_studies(base: Raw, studies: Mapping[str, Raw], asked: list[str]) -> Raw:
    """Every paper's entries can be named. Only one that was asked for replaces ours, and runs."""
    merged = base | {"run": dict(base["run"])}
    for name, study in studies.items():
        for section in DEFINITIONS:
            ours, its = merged.get(section, {}), study.get(section, {})
            merged[section] = ours | its if name in asked else ours | its | ours
        if name in asked:
            for section, names in study.get("run", {}).items():
                merged["run"][section] = list(dict.fromkeys([*merged["run"][section], *names]))
    return merged


def _is_called_for(
    paper: str, study: Raw, by_default: bool, chosen: list[str], base: Raw, own: Raw
) -> bool:
    """Without `run.papers`: whether one of the paper's experiments or analyses runs.

    An experiment that the user wrote is never the paper's, whatever its name.
    """
    its = study.get("experiments", {}).keys() - base["experiments"].keys()
    if by_default:
        its |= set(study.get("run", {}).get("experiments", []))
    flags = known_papers()[paper].analyses
    written = [own[name] for name in chosen if isinstance(own.get(name), dict)]
    is_flagged = any(entry.get(flag) for entry in written for flag in flags)
    return is_flagged or any(name in its and name not in own for name in chosen)


def _names(value: Any) -> list[str]:
    """What is no list is left for validation to explain."""
    return [str(name) for name in value] if isinstance(value, list) else []


def _first_of_kind(base: Raw, kind: str) -> str:
    return next(name for name, entry in base["experiments"].items() if entry["kind"] == kind)


def _selection(base: Raw, ours: Raw, theirs: dict[str, Raw], has_own_data: bool) -> Raw:
    """What runs where the user's `run` is silent."""
    selection = {
        "experiments": [*(base["run"] if has_own_data else ours)["experiments"]],
        "datasets": [] if has_own_data else [*ours["datasets"]],
        "pairs": [] if has_own_data else [*ours["pairs"]],
        "markers": [] if theirs["markers"] else [*ours["markers"]],
    }
    for name in selection:
        selection[name] += theirs[name]
    selection["pairs"] += theirs["simulations"]
    if theirs["markers"]:
        selection["experiments"].append(_first_of_kind(base, "markers"))
    return selection
