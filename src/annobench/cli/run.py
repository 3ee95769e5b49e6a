"""`annobench run`: Snakemake on the packaged workflow, in the current folder."""

import os
import sys
from argparse import ArgumentParser, Namespace

import yaml

from annobench.cli.options import config_from, config_path
from annobench.config.load import load_study
from annobench.plan.jobs import Plan
from annobench.project import SNAKEFILE
from annobench.runner.retry import reopen_failures


def main(arguments: Namespace) -> None:
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    config = config_from(arguments.configfile)
    if arguments.configfile:
        command += ["--configfile", *(str(config_path(path)) for path in arguments.configfile)]
    if arguments.retry_failed:
        reopened = reopen_failures(Plan(load_study(config | _overrides(arguments.others))))
        print(f"Retrying {reopened} failed runs and downloads.", file=sys.stderr)
    sys.stderr.flush()
    os.execv(sys.executable, [*command, "--rerun-incomplete", *arguments.others])


def _overrides(options: list[str]) -> dict[str, object]:
    """What Snakemake's `--config KEY=VALUE` sets."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", default=[])
    settings = (setting.partition("=") for setting in parser.parse_known_args(options)[0].config)
    return {key: yaml.safe_load(value) for key, _, value in settings}
