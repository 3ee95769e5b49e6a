"""Runs one method on one set of tasks."""

from annobench.plan.orders import PredictOrder
from annobench.runner.job import run_job

ORDER = PredictOrder
run = run_job
