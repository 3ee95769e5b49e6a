"""What each job asks of a cluster. Snakemake calls these once the job's inputs exist."""

import json
from functools import cache
from math import ceil
from pathlib import Path

from annobench.bench.plan.jobs import Job, Plan
from annobench.bench.plan.orders import AnalysisOrder, BuildOrder, DatasetOrder, PredictOrder

START_MB, START_MINUTES = 2000, 15  # Python, R and their packages, on a slow file system
# Over a stored dataset's size: it is read in wider types, then shuffled, split and normalised.
_WORKING_COPIES = 12
_SIMULATED_BYTES = {"python": 12, "splatter": 100}  # for each cell and gene
_MB_A_MINUTE = 100


class Requests:
    """Gives `mem_mb` and `runtime` for a job. A retry asks for twice as much."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._limits = plan.study.limits

    def request(self, job: Job, attempt: int) -> dict[str, int]:
        match job.order:
            case PredictOrder():
                return self._predict(job)
            case DatasetOrder():
                megabytes, minutes = self._dataset(job.order)
            case BuildOrder():
                megabytes, minutes = self._tasks(job)
            case AnalysisOrder():
                megabytes, minutes = _WORKING_COPIES * _size_mb(job.inputs[0]), 30 * len(job.inputs)
            case _:
                runs = sum(map(self._runs_in, self._plan.predictions.values()))
                largest = max(map(_largest_input_mb, self._plan.tasks.values()))
                megabytes, minutes = runs / 4 + largest, runs / 100
        growth = 2 ** (attempt - 1)
        return {
            "mem_mb": growth * ceil(START_MB + megabytes),
            "runtime": growth * ceil(START_MINUTES + minutes + megabytes / _MB_A_MINUTE),
        }

    def _predict(self, job: Job[PredictOrder]) -> dict[str, int]:
        """Above the runner's limits, so that the runner sees an overrun before the cluster does."""
        if job.order.missing:
            return {"mem_mb": START_MB, "runtime": START_MINUTES}
        # Clusters count cached files too, and memory can grow between two samples.
        tasks = self._plan.tasks[job.order.tasks.removeprefix("work/tasks/")]
        megabytes = 1.1 * self._limits.memory_mb + _largest_input_mb(tasks)
        # Loading the method is under the time limit as well.
        minutes = (self._runs_in(job) + 1) * (self._limits.timeout_s + 5) / 60
        return {"mem_mb": ceil(START_MB + megabytes), "runtime": ceil(START_MINUTES + minutes)}

    def _dataset(self, order: DatasetOrder) -> tuple[float, float]:
        source = order.source
        if source.section == "simulations":
            entries = source.splat.n_cells * source.splat.n_genes
            return entries * _SIMULATED_BYTES[source.simulator] / 2**20, 0
        if source.section == "markers":
            return 0, 0
        if source.spec.catalogue:  # of unknown size until it is downloaded
            return self._limits.memory_mb, 120
        # It may be compressed.
        return 3 * _WORKING_COPIES * sum(map(_size_mb, source.spec.input_files())), 0

    def _tasks(self, job: Job[BuildOrder]) -> tuple[float, float]:
        megabytes = _WORKING_COPIES * _largest_input_mb(job)
        if job.order.tasks.design.costly:
            return max(megabytes, self._limits.memory_mb), self._limits.timeout_s / 60
        return megabytes, job.tasks * (0.1 + megabytes / _MB_A_MINUTE / 100)

    def _runs_in(self, job: Job[PredictOrder]) -> int:
        try:
            tasks = _count_tasks(job.inputs[0] / "tasks.json")
        except (OSError, ValueError):  # not made yet; the job itself reports a damaged one
            tasks = job.tasks
        return (tasks + job.order.reruns) * job.runs_per_task


def _largest_input_mb(tasks: Job) -> float:
    """Of a pair; a series of simulations is read one case at a time."""
    return sum(sorted(map(_size_mb, tasks.inputs))[-2:])


@cache
def _count_tasks(path: Path) -> int:
    return len(json.loads(path.read_bytes())["tasks"])


def _size_mb(path: Path) -> float:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 2**20
