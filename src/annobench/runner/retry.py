"""A stored failure counts as done. This undoes that, so that the next run tries again."""

import shutil

from annobench.plan.jobs import Plan
from annobench.runner.rows import read_rows
from annobench.tasks.task import SUMMARY_FILE, read_summary

RETRIED = {"failed", "timeout", "out_of_memory"}


def reopen_failures(plan: Plan) -> int:
    """Reopens jobs with a failed row; the journal keeps their other rows. Gives the count."""
    reopened = 0
    for key in plan.predictions:
        path = plan.outdir / "predictions" / f"{key}.json"
        if path.is_file() and (failed := sum(row["status"] in RETRIED for row in read_rows(path))):
            path.unlink()
            reopened += failed
    for key in plan.datasets:
        folder = plan.outdir / "work" / "datasets" / key
        if (folder / SUMMARY_FILE).is_file() and "unavailable" in read_summary(folder):
            shutil.rmtree(folder)
            reopened += 1
    return reopened
