"""`annobench methods`: what there is, and what can run here."""

from argparse import Namespace

from annobench.cli.options import study_from
from annobench.methods.installed import inspect_methods


def main(arguments: Namespace) -> None:
    study = study_from(arguments.configfile)
    methods = {name: study.method(name) for name in study.methods}
    installations = inspect_methods(methods)
    rows = [("METHOD", "KIND", "NEEDS", "INSTALLED")] + [
        (
            name,
            spec.implementation,
            spec.needs.replace("_", " "),
            f"no: {missing}" if (missing := installations[name].missing) else "yes",
        )
        for name, spec in sorted(methods.items())
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
