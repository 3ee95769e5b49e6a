"""What each rule of the workflow runs: a file that has the type of its `ORDER`, and `run`."""

import json
from importlib import import_module
from pathlib import Path

from annobench.bench.plan.progress import note_progress


def run_stage(stage: str, order: str, output: Path, log: Path) -> None:
    """`order` is in JSON."""
    module = import_module(f"{__name__}.{stage}")
    given = module.ORDER.model_validate(json.loads(order))
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("")
    given.check_sources()
    module.run(given, output, log)
    note_progress(given.outdir, output, 1)
