"""`python -m annobench.bench.stages STAGE ORDER OUTPUT LOG`: one job of the workflow."""

import gc
import json
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from annobench.bench.plan.progress import say
from annobench.bench.stages import run_stage
from annobench.errors import InputError
from annobench.support.caches import redirect_library_caches
from annobench.support.lifetime import ONE_THREAD, die_with_parent

die_with_parent()
if os.getppid() != int(os.environ.pop("ANNOBENCH_PARENT", os.getppid())):
    sys.exit("The workflow ended while this job was starting.")
redirect_library_caches()
os.environ.update(ONE_THREAD)  # Snakemake sets only some libraries' thread counts
gc.set_threshold(200_000)  # imports make no garbage, and looking for it is a fifth of their time
order_file, output, log = map(Path, sys.argv[2:])
order = order_file.read_text()
order_file.touch()  # see `Rules.order_file`
try:
    run_stage(sys.argv[1], order, output, log)
except KeyboardInterrupt:
    sys.exit(130)
except Exception as error:
    is_expected = isinstance(error, InputError | OSError)
    outdir = Path(json.loads(order)["outdir"])
    say(outdir, f"Error: {error if is_expected else traceback.format_exc()}")
    with suppress(OSError), log.open("a") as stream:
        traceback.print_exc(file=stream)
    sys.exit(1)
gc.freeze()
