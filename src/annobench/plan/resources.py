"""What each job asks of a cluster. Snakemake calls these once the job's inputs exist."""

import json
from functools import cache
from math import ceil
from pathlib import Path

from annobench.config.experiments import design_of
from annobench.plan.jobs import Job, Plan

START_MB, START_MINUTES = 2000, 15  # Python, R and their packages, on a slow file system
# Over a stored dataset's size: it is read in wider types, then shuffled, split and normalised.
_WORKING_COPIES = 12
_SIMULATED_BYTES = {"python": 12, "splatter": 100}  # for each cell and gene
_MB_A_MINUTE = 100


class Requests:
    """Each method gives `mem_mb` and `runtime` for one stage. A retry asks for twice as much."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._limits = plan.study.limits

    def request(self, stage: str, key: str, attempt: int) -> dict[str, int]:
        if stage == "predict":
            return self._predict(key)
        megabytes, minutes = getattr(self, f"_{stage}")(key)
        growth = 2 ** (attempt - 1)
        return {
            "mem_mb": growth * ceil(START_MB + megabytes),
            "runtime": growth * ceil(START_MINUTES + minutes + megabytes / _MB_A_MINUTE),
        }

    def _predict(self, key: str) -> dict[str, int]:
        """Above the runner's limits, so that the runner sees an overrun before the cluster does."""
        job = self._plan.predictions[key]
        if job.order["missing"]:
            return {"mem_mb": START_MB, "runtime": START_MINUTES}
        # Clusters count cached files too, and memory can grow between two samples.
        megabytes = 1.1 * self._limits.memory_mb + self._largest_input_mb(_tasks_key(job))
        # Loading the method is under the time limit as well.
        minutes = (self._runs_in(job) + 1) * (self._limits.timeout_s + 5) / 60
        return {"mem_mb": ceil(START_MB + megabytes), "runtime": ceil(START_MINUTES + minutes)}

    def _dataset(self, key: str) -> tuple[float, float]:
        job = self._plan.datasets[key]
        order = job.order
        if order["section"] == "simulations":
            entries = order["splat"]["n_cells"] * order["splat"]["n_genes"]
            return entries * _SIMULATED_BYTES[order["simulator"]] / 2**20, 0
        if order["section"] == "markers":
            return 0, 0
        if order["spec"].get("catalogue"):  # of unknown size until it is downloaded
            return self._limits.memory_mb, 120
        files = self._plan.study.datasets[job.title].input_files()
        return 3 * _WORKING_COPIES * sum(map(_size_mb, files)), 0  # it may be compressed

    def _tasks(self, key: str) -> tuple[float, float]:
        job = self._plan.tasks[key]
        megabytes = _WORKING_COPIES * self._largest_input_mb(key)
        if design_of(job.order["design"]["kind"]).costly:
            return max(megabytes, self._limits.memory_mb), self._limits.timeout_s / 60
        return megabytes, job.tasks * (0.1 + megabytes / _MB_A_MINUTE / 100)

    def _svm(self, key: str) -> tuple[float, float]:
        dataset, *rows = self._plan.svm[key].inputs
        return _WORKING_COPIES * _size_mb(Path(dataset)), 30 * len(rows)

    def _results(self, _: str) -> tuple[float, float]:
        runs = sum(map(self._runs_in, self._plan.predictions.values()))
        largest = max(map(self._largest_input_mb, self._plan.tasks))
        return runs / 4 + largest, runs / 100

    def _largest_input_mb(self, tasks: str) -> float:
        """Of a pair; a series of simulations is read one case at a time."""
        sizes = sorted(_size_mb(Path(folder)) for folder in self._plan.tasks[tasks].inputs)
        return sum(sizes[-2:])

    def _runs_in(self, job: Job) -> int:
        try:
            tasks = _count_tasks(self._plan.outdir / job.order["tasks"] / "tasks.json")
        except (OSError, ValueError):  # not made yet; the job itself reports a damaged one
            tasks = self._plan.tasks[_tasks_key(job)].tasks
        return tasks * job.runs_per_task


def _tasks_key(job: Job) -> str:
    return job.order["tasks"].removeprefix("work/tasks/")


@cache
def _count_tasks(path: Path) -> int:
    return len(json.loads(path.read_bytes())["tasks"])


def _size_mb(path: Path) -> float:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 2**20
