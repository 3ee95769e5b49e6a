"""`python -m annobench.stages STAGE ARGUMENT OUTPUT LOG`: one job of the workflow."""

import os
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path

from annobench.errors import InputError
from annobench.runner.processes import ONE_THREAD, on_parent_death


def main(stage: str, argument: str, output: str, log: str) -> None:
    # Snakemake gives each job one core, but sets only some libraries' thread counts.
    os.environ.update(ONE_THREAD)
    on_parent_death(signal.SIGTERM)
    Path(log).parent.mkdir(parents=True, exist_ok=True)
    Path(log).touch()
    try:
        import_module(f"annobench.stages.{stage}").run(argument, Path(output), Path(log))
    except Exception as error:
        is_expected = isinstance(error, InputError | OSError)
        print(f"Error: {error}" if is_expected else traceback.format_exc(), file=sys.stderr)
        with Path(log).open("a") as stream:
            traceback.print_exc(file=stream)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
