"""A stored failure counts as done. This undoes that, so that the next run tries again."""

import json

from annobench.experiments.task import SUMMARY_FILE
from annobench.plan.jobs import Plan
from annobench.runner.rows import read_rows, unfinished

RETRIED = {"failed", "timeout", "out_of_memory"}


def reopen_failures(plan: Plan) -> int:
    """Marks jobs with a failed row as unfinished, which keeps their other rows. Gives the count."""
    reopened = 0
    for key in plan.predictions:
        path = plan.outdir / "predictions" / f"{key}.json"
        if path.is_file() and (failed := sum(row["status"] in RETRIED for row in read_rows(path))):
            path.replace(unfinished(path))
            reopened += failed
    for key in plan.datasets:
        summary = plan.outdir / "work" / "datasets" / key / SUMMARY_FILE
        if summary.is_file() and "unavailable" in json.loads(summary.read_text()):
            for path in summary.parent.iterdir():
                path.unlink()
            summary.parent.rmdir()
            reopened += 1
    return reopened
