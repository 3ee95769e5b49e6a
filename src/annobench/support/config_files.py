"""Reads a user's YAML config, and explains each mistake in it in one line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from annobench.errors import InputError, unknown_name

Schema = TypeVar("Schema", bound=BaseModel)


class _OneOfEachKey(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, and drops the first without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise yaml.YAMLError(
                    f"{name!r} is given twice, on lines {lines[name]} and {line}; merge the two"
                )
            lines[name] = line
        return node


def read_config(path: Path) -> dict[str, Any]:
    text = b""
    try:
        text = path.read_bytes()
        content = yaml.load(text, _OneOfEachKey) or {}
    except (OSError, yaml.YAMLError) as error:
        pasted = "\nIt has no-break spaces: retype them." if "\xa0".encode() in text else ""
        raise InputError(f"can't read the config {path}: {error}{pasted}") from error
    if not isinstance(content, dict):
        raise InputError(f"the config {path} must be a mapping of keys to values")
    return content


def validated(model: type[Schema], fields: Any) -> Schema:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InputError("\n".join(explain(error, model))) from None


def explain(error: ValidationError, model: type[BaseModel], within: str = "") -> Iterator[str]:
    details = error.errors()
    misspelled_in = {one["loc"][:-1] for one in details if one["type"] == "extra_forbidden"}
    for detail in details:
        location, message = detail["loc"], detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            *parents, key = location
            message = unknown_name("key", str(key), _keys_at(model, parents))
            location = tuple(parents)
        elif detail["type"] == "literal_error":
            choices = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            message = unknown_name("value", str(detail["input"]), choices)
        elif detail["type"] == "missing" and location[:-1] in misspelled_in:
            continue
        elif detail["type"] == "model_type":
            message = "must be a mapping of keys to values"
        place = ".".join(str(part) for part in (within, *location) if part != "")
        yield f"{place or 'config'}: {message}"


def _keys_at(model: Any, location: Iterable[str | int]) -> Iterable[str]:
    """The valid keys of the section at a location such as ("datasets", "baron")."""

    def section_in(annotation: Any) -> Any:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(section_in, get_args(annotation))), None)

    is_entry_name = False
    for part in location:
        if is_entry_name or part not in model.model_fields:
            is_entry_name = False
            continue
        annotation = model.model_fields[part].annotation
        is_entry_name = getattr(annotation, "__origin__", None) is dict
        model = section_in(annotation) or model
    return model.model_fields
