"""`annobench harmonise`: the common names that several references get when they are pooled."""

from argparse import Namespace

from annobench.cli.options import OPTIONS, config_from, references_from
from annobench.errors import InputError, offering
from annobench.reference.training import name_table
from annobench.settings import load_settings
from annobench.tables import write_table


def main(given: Namespace) -> None:
    if given.out and given.out.exists():
        raise InputError(f"{given.out} exists, and may hold your corrections. Move or delete it.")
    with offering(**OPTIONS | {"layer": "--reference-layer"}):
        table = name_table(load_settings(config_from(given.configfile)), references_from(given))
    print(table.to_string(index=False, na_rep=""))
    if given.out:
        write_table(table, given.out)
        print(f"\nCorrect its column common_name, and use it with --rename-labels {given.out}")
