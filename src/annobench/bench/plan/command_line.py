"""What the user has asked of Snakemake, read from the options that it documents."""

import os
from argparse import ArgumentError, ArgumentParser
from collections.abc import Iterable


class CommandLine:
    def __init__(self, words: list[str]) -> None:
        parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
        parser.add_argument("--forcerun", "-R", nargs="*", default=[])
        parser.add_argument("--forceall", "-F", action="store_true")
        parser.add_argument("--force", "-f", action="store_true")
        parser.add_argument("--configfile", "--configfiles", nargs="*", default=[])
        parser.add_argument("--default-resources", "--default-res", nargs="*", default=[])
        parser.add_argument("-p", "-k", "-n", action="store_true")  # often joined, as in -pF
        try:
            self._given, others = parser.parse_known_args(words)
        except ArgumentError:
            self._given, others = parser.parse_known_args([])
        self.configfiles: list[str] = self._given.configfile
        targets = [word for word in others if os.sep in word] if self._given.force else []
        self._forced = {os.path.normpath(one) for one in (*self._given.forcerun, *targets)}

    def forces(self, rules_and_files: Iterable[str]) -> bool:
        return self._given.forceall or not self._forced.isdisjoint(rules_and_files)

    def default_resource(self, name: str) -> str:
        settings = dict(one.partition("=")[::2] for one in self._given.default_resources)
        return settings.get(name, "").strip("'\"")
