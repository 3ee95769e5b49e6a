"""`python -m annobench.stages STAGE OUTPUT LOG [MANIFEST]`: one job of the workflow.

Without a manifest, the job's order comes on standard input: it can be too long for an argument.
"""

import os
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from annobench.errors import InputError
from annobench.lifetime import die_with_parent
from annobench.runner.processes import ONE_THREAD


def main(stage: str, output: str, log: str, manifest: str = "") -> None:
    # Snakemake gives each job one core, but sets only some libraries' thread counts.
    os.environ.update(ONE_THREAD)
    die_with_parent()
    if os.getppid() != int(os.environ.pop("ANNOBENCH_PARENT", os.getppid())):
        sys.exit("The workflow ended while this job was starting.")
    try:
        Path(log).parent.mkdir(parents=True, exist_ok=True)
        Path(log).touch()
        argument = manifest or sys.stdin.read()
        import_module(f"annobench.stages.{stage}").run(argument, Path(output), Path(log))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        is_expected = isinstance(error, InputError | OSError)
        print(f"Error: {error}" if is_expected else traceback.format_exc(), file=sys.stderr)
        with suppress(OSError), Path(log).open("a") as stream:
            traceback.print_exc(file=stream)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
