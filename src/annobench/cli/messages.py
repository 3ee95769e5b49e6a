"""What `annotate` and `train` say. The result goes to standard output, and the rest to errors."""

import sys
from pathlib import Path

from annobench.annotation.labelling import Annotation
from annobench.annotation.summary import counts_by_type
from annobench.reference.model import Model

MOST_GROUPS = 10


def tell(notes: list[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def describe_references(model: Model) -> None:
    for one in model.references:
        _describe("Reference", one["name"], one)


def describe_query(path: Path, record: dict) -> None:
    _describe("Query", path, record)
    rules = ", ".join(f"{number:,} {rule}" for rule, number in record["matched_genes"].items())
    print(f"Genes matched: {rules}", file=sys.stderr)


def show_result(annotation: Annotation) -> None:
    labels, record = annotation.table["label"], annotation.record
    print(
        f"{record['method']} gave a type to {labels.notna().sum():,} of {len(labels):,} cells in "
        f"{record['seconds']:.1f} s."
    )
    counts = counts_by_type(annotation.table).rename_axis(columns=None)
    print(counts.map("{:,}".format).to_string())
    groups = record["novel_groups"][:MOST_GROUPS].to_numpy() if "novel_groups" in record else []
    for group, cells, nearest, genes in groups:
        print(f"{group}: {cells:,} cells, nearest to {nearest}. Marked by {genes or 'no gene'}.")
    sys.stdout.flush()


def _describe(side: str, name: object, about: dict) -> None:
    size = f"{about['cells']:,} cells x {about['genes']:,} genes"
    print(f"{side}: {name}, {size}, from {about['matrix']}", file=sys.stderr)
