"""`python -m annobench.bench.stages STAGE OUTPUT LOG`: one job of the workflow.

The job's order comes on standard input: it can be too long for an argument.
"""

import os
import sys

from annobench.bench.stages.warm import hand_over
from annobench.support.lifetime import die_with_parent

die_with_parent()
if os.getppid() != int(os.environ.pop("ANNOBENCH_PARENT", os.getppid())):
    sys.exit("The workflow ended while this job was starting.")
hand_over(sys.argv[1:])

from annobench.support.caches import redirect_library_caches  # noqa: E402

redirect_library_caches()

from annobench.bench.stages.job import main  # noqa: E402

main(*sys.argv[1:])
