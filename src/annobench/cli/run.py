"""`annobench run`: Snakemake on the packaged workflow, in the current folder."""

import sys
from argparse import Namespace

from annobench.bench.plan.launch import launch
from annobench.cli.options import config_path
from annobench.project import PROFILES, ROOT
from annobench.support.config_files import read_config


def main(arguments: Namespace) -> None:
    options = with_built_in_profile(arguments.others)
    if configfiles := [config_path(path) for path in arguments.configfile]:
        for path in configfiles:
            read_config(path)  # for a message that names the line
        options = [*options, "--configfile", *map(str, configfiles)]
    sys.exit(
        launch(options, retry_failed=arguments.retry_failed, verbose=arguments.snakemake_output)
    )


def with_built_in_profile(options: list[str]) -> list[str]:
    """`workflow/profiles/NAME` means the built-in profile wherever there is no such folder."""
    built_in = {path.relative_to(ROOT): path for path in PROFILES.iterdir()}
    absent = {str(short): str(path) for short, path in built_in.items() if not short.exists()}
    return [absent.get(option.rstrip("/"), option) for option in options]
