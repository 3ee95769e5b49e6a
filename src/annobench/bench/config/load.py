"""Reads and checks a config, with one clear line for each mistake."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from annobench.bench.config.layering import lay_over
from annobench.bench.config.splat import SplatParameters
from annobench.bench.config.study import Study
from annobench.bench.paper import known_papers
from annobench.errors import InputError, unknown_name
from annobench.project import DEFAULT_CONFIG
from annobench.support.schema import read_built_in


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


def load_study(user: Mapping[str, Any]) -> Study:
    """The user's config laid over the defaults. Raises InputError with every mistake found."""
    merged = lay_over(read_built_in(DEFAULT_CONFIG), _papers_studies(), user)
    try:
        study = Study.model_validate(merged)
    except ValidationError as error:
        raise InputError("\n".join(_explain(error, Study))) from None
    if problems := [*_simulation_problems(study), *_name_problems(study)]:
        raise InputError("\n".join(dict.fromkeys(problems)))
    return study


def _papers_studies() -> dict[str, dict[str, Any]]:
    return {
        name: read_built_in(paper.study) if paper.study else {}
        for name, paper in known_papers().items()
    }


def _explain(error: ValidationError, model: type[BaseModel], within: str = "") -> Iterator[str]:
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


def _simulation_problems(study: Study) -> Iterator[str]:
    for name, simulation in study.simulations.items():
        try:
            list(simulation.settings())
        except ValidationError as error:
            yield from _explain(error, SplatParameters, f"simulations.{name}")
        except InputError as error:
            yield f"simulations.{name}: {error}"


def _name_problems(study: Study) -> Iterator[str]:
    defined: dict[str, Iterable[str]] = {
        "papers": known_papers(),
        "experiments": study.experiments,
        "datasets": study.datasets,
        "pairs": study.pairs | study.simulations,
        "markers": study.markers,
        "methods": study.methods,
    }

    def check(place: str, section: str, names: Iterable[str] | None) -> Iterator[str]:
        for name in names or ():
            if name not in defined[section]:
                what = "marker set" if section == "markers" else section.removesuffix("s")
                yield f"{place}: {unknown_name(what, name, defined[section])}"

    for section in defined:
        yield from check(f"run.{section}", section, getattr(study.run, section))
    yield from check("stands_in_for", "datasets", study.stands_in_for)
    for name, pair in study.pairs.items():
        yield from check(f"pairs.{name}", "datasets", [*pair.references, pair.query])
        if pair.query in pair.references:
            yield f"pairs.{name}: reference and query are the same cells; give each a 'subset'"
        if name in study.simulations:
            yield f"pairs.{name}: a simulation has this name; choose another"
    for name, experiment in study.experiments.items():
        for section in ("datasets", "pairs", "markers", "methods"):
            if (names := getattr(experiment, section)) != getattr(study.run, section):
                yield from check(f"experiments.{name}.{section}", section, names)
