"""`annobench references`: the ready-made references, and how well each did."""

import textwrap
from argparse import Namespace

from annobench.reference.ready.catalogue import catalogue, listing


def main(arguments: Namespace) -> None:
    table = listing()
    for name in arguments.names:
        print(catalogue().tissue(name).name)
        for key, value in table.loc[name].items():
            line = f"{str(key).replace('_', ' ')}: {value or 'nothing'}"
            print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    "))
    if arguments.names:
        return
    width = table.index.str.len().max()
    print(f"{'NAME':{width}}  TYPES  ACCURACY  ABOUT")
    for name, row in table.iterrows():
        print(f"{name:{width}}  {row['types']:5}  {row['accuracy']:>8}  {row['about']}")
    print("\nAccuracy is the share of cells with the right broad type, in data of other studies.")
    print("`annobench references NAME` names those data, and gives the credit and licence.")
