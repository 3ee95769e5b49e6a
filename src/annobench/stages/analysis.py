"""Runs the further work that a paper asks for on one dataset's stored predictions."""

from pathlib import Path

from annobench.files import write_json
from annobench.paper import load
from annobench.plan.orders import AnalysisOrder
from annobench.plan.records import read_records
from annobench.plan.staleness import analysis_inputs

ORDER = AnalysisOrder


def run(order: AnalysisOrder, output: Path, log: Path) -> None:
    inputs = analysis_inputs(order)
    records = [record for path in order.records for record in read_records(order.outdir / path)]
    rows = load(order.function)(order, records)
    order.check_sources()
    write_json({"inputs": inputs, "rows": rows}, output)
