"""The part of a config that labelling needs: the cache, and what names stand for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from pydantic import Field, field_validator

from annobench.errors import InputError, close_names, unknown_name
from annobench.io.sources import DatasetSpec, MarkerSpec, catalogue_entries
from annobench.methods.record import MethodSpec, built_in_methods
from annobench.project import DEFAULT_CONFIG
from annobench.support.config_files import validated
from annobench.support.schema import Section, read_built_in

CODE_KEYS = {"python", "r", "sklearn", "command"}


class Settings(Section):
    cache: Path = Field(default_factory=lambda: user_cache_path("annobench"))
    datasets: dict[str, DatasetSpec] = Field(default_factory=dict)
    markers: dict[str, MarkerSpec] = Field(default_factory=dict)
    methods: dict[str, MethodSpec] = Field(default_factory=dict)

    @field_validator("cache")
    @classmethod
    def _expand_cache(cls, path: Path) -> Path:
        return path.expanduser()

    def dataset(self, name: str) -> DatasetSpec | None:
        """The user's, the default config's or the catalogue's dataset of that name."""
        if name in self.datasets:
            return self.datasets[name]
        entry = read_built_in(DEFAULT_CONFIG)["datasets"].get(name) or _entry(name, "dataset")
        return DatasetSpec.model_validate(entry) if entry else None

    def marker_set(self, name: str) -> MarkerSpec | None:
        """The user's or the catalogue's marker set of that name."""
        entry = self.markers.get(name) or _entry(name, "markers")
        return MarkerSpec.model_validate(entry) if entry else None

    def method(self, name: str, params: dict[str, Any] | None = None) -> MethodSpec:
        """A method's record with further parameters and, for a consensus, with its members."""
        if name not in self.methods:
            raise InputError(unknown_name("method", name, self.methods))
        record = self.methods[name]
        record = MethodSpec.model_validate(
            dict(record) | {"params": record.params | (params or {})}
        )
        if record.tool != "consensus":
            return record
        names = record.params["methods"]
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        if not isinstance(names, list) or len(set(map(str, names))) < 2:
            raise InputError(f"{name}: `methods` must list at least two methods")
        if any(self.methods[one].tool == "consensus" for one in self.methods.keys() & set(names)):
            raise InputError(f"{name}: a consensus can't be a member of another")
        return record.model_copy(update={"members": {one: self.method(str(one)) for one in names}})


def load_settings(user: Mapping[str, Any]) -> Settings:
    """A study's config serves too: its other keys are left for the workflow to check."""
    keys = Settings.model_fields
    for key in map(str, user.keys() - keys.keys()):
        if close_names(key, keys):
            raise InputError(f"config: {unknown_name('key', key, keys)}")
    fields: dict[str, Any] = {name: section_of(user, name) for name in ("datasets", "markers")}
    fields["methods"] = with_built_in_methods(section_of(user, "methods"))
    if "cache" in user:
        fields["cache"] = user["cache"]
    return validated(Settings, fields)


def section_of(user: Mapping[str, Any], name: str) -> dict[str, Any]:
    entries = user.get(name) or {}
    if not isinstance(entries, Mapping):
        hint = "" if name in ("run", "limits") else f"; to choose among them, use run.{name}"
        raise InputError(f"{name}: must be a mapping of names to values{hint}")
    return {str(key): value for key, value in entries.items()}


def with_built_in_methods(entries: Mapping[str, Any]) -> dict[str, Any]:
    own = {name: _resolve_variant(name, entry) for name, entry in entries.items()}
    return {**built_in_methods(), **own}


def _entry(name: str, kind: str) -> dict[str, str] | None:
    entry = catalogue_entries().get(name)
    return {"catalogue": name} if entry and entry.kind == kind else None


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
    if "params" in entry and record["random"] is False:
        record["random"] = None  # other parameters may make it so
    changes = {key: value for key, value in entry.items() if key != "method"}
    if isinstance(changes.get("params"), dict):
        for key in changes["params"]:
            if key not in record["params"] and not record["sklearn"]:
                mistake = unknown_name("parameter", str(key), record["params"])
                raise InputError(f"methods.{name}.params: {mistake}")
        changes["params"] = record["params"] | changes["params"]
    return record | changes
