"""Records the study, for the tables and the report."""

from pathlib import Path

from annobench.bench.plan.orders import ManifestOrder
from annobench.support.files import atomic

ORDER = ManifestOrder


def run(order: ManifestOrder, output: Path, log: Path) -> None:
    with atomic(output) as partial:
        partial.write_text(order.text)
