"""Runs one method on one set of tasks."""

from annobench.bench.plan.orders import PredictOrder
from annobench.bench.runner.job import run_job

ORDER = PredictOrder
run = run_job
