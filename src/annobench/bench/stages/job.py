"""Runs one job of a stage, and tells the user if it fails."""

import json
import os
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from annobench.bench.plan.orders import Order
from annobench.bench.plan.progress import note_progress, say
from annobench.errors import InputError
from annobench.support.lifetime import ONE_THREAD


def run_stage(stage: str, order: Order, output: Path, log: Path) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()
    order.check_sources()
    import_module(f"annobench.bench.stages.{stage}").run(order, output, log)
    note_progress(order.outdir, output, 1)


def main(stage: str, output: str, log: str) -> None:
    # Snakemake gives each job its cores, but sets only some libraries' thread counts.
    os.environ.update(ONE_THREAD)
    fields = json.load(sys.stdin)
    try:
        order = import_module(f"annobench.bench.stages.{stage}").ORDER.model_validate(fields)
        run_stage(stage, order, Path(output), Path(log))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        is_expected = isinstance(error, InputError | OSError)
        say(Path(fields["outdir"]), f"Error: {error if is_expected else traceback.format_exc()}")
        with suppress(OSError), Path(log).open("a") as stream:
            traceback.print_exc(file=stream)
        sys.exit(1)
