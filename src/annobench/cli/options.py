"""Options that several commands share."""

from pathlib import Path

from annobench.config.load import load_study, read_config
from annobench.config.methods import MethodSpec
from annobench.config.study import Study
from annobench.errors import InputError, unknown_name
from annobench.project import CONFIGS


def config_path(given: Path) -> Path:
    """`config/NAME.yaml` means the built-in config wherever there is no such file."""
    built_in = CONFIGS / given.name
    is_built_in = given.parent == Path("config") and not given.exists() and built_in.is_file()
    return built_in if is_built_in else given


def study_from(configfile: Path | None) -> Study:
    return load_study(read_config(config_path(configfile)) if configfile else {})


def method_named(name: str, study: Study) -> MethodSpec:
    if name not in study.methods:
        raise InputError(unknown_name("method", name, study.methods))
    return study.methods[name]
