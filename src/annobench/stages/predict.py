"""Runs one method on one set of tasks."""

import json
from pathlib import Path

from annobench.runner.job import run_job


def run(argument: str, output: Path, log: Path) -> None:
    run_job(json.loads(argument), output, log)
