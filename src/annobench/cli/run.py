"""`annobench run`: Snakemake on the packaged workflow, in the current folder."""

import os
import sys
from argparse import ArgumentParser, Namespace

import yaml

from annobench.caches import snakemake_environment
from annobench.cli.options import config_from, config_path
from annobench.config.load import load_study
from annobench.plan.jobs import Plan
from annobench.plan.outdir import claim
from annobench.project import PROFILES, ROOT, SNAKEFILE
from annobench.runner.retry import reopen_failures


def main(arguments: Namespace) -> None:
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    others = _with_built_in_profile(arguments.others)
    config = config_from(arguments.configfile)
    if arguments.configfile:
        command += ["--configfile", *(str(config_path(path)) for path in arguments.configfile)]
    if arguments.retry_failed:
        plan = Plan(load_study(config | _overrides(arguments.others))).checked()
        with claim(plan.outdir):
            reopened = reopen_failures(plan)
        print(f"Retrying {reopened} failed runs and downloads.", file=sys.stderr)
    sys.stderr.flush()
    os.environ.update(snakemake_environment())
    # Snakemake's lock outlives a killed run; the workflow takes one of its own, which does not.
    os.execv(sys.executable, [*command, "--rerun-incomplete", "--nolock", *others])


def _with_built_in_profile(options: list[str]) -> list[str]:
    """`workflow/profiles/NAME` means the built-in profile wherever there is no such folder."""
    built_in = {path.relative_to(ROOT): path for path in PROFILES.iterdir()}
    absent = {str(short): str(path) for short, path in built_in.items() if not short.exists()}
    return [absent.get(option.rstrip("/"), option) for option in options]


def _overrides(options: list[str]) -> dict[str, object]:
    """What Snakemake's `--config KEY=VALUE` sets."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", default=[])
    settings = (setting.partition("=") for setting in parser.parse_known_args(options)[0].config)
    return {key: yaml.safe_load(value) for key, _, value in settings}
