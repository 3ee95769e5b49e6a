"""What each job asks of a cluster. Snakemake calls this once the job's inputs exist."""

from math import ceil
from pathlib import Path

from annobench.bench.config.simulations import Draw
from annobench.bench.plan.jobs import Job, Plan
from annobench.bench.plan.orders import AnalysisOrder, BuildOrder, DatasetOrder, PredictOrder

START_MB, START_MINUTES = 2000, 15  # Python, R and their packages, on a slow file system
# Most runs take a small part of their limit, and a job that is cut off goes on where it was.
MOST_RUNS_AT_THE_LIMIT = 22
# Over a stored dataset's size: it is read in wider types, then shuffled, split and normalised.
_WORKING_COPIES = 12
_SIMULATED_BYTES = {"python": 24, "splatter": 100}  # for each cell and gene
_MB_A_MINUTE = 100
_LOADED_R_MB = 400


def request(plan: Plan, job: Job, attempt: int) -> dict[str, int]:
    """`mem_mb` and `runtime`. A retry asks for twice as much, unless it only has to go on."""
    limits, growth = plan.study.limits, 2 ** (attempt - 1)
    megabytes: float
    minutes: float
    match order := job.order:
        case PredictOrder():
            # Above the runner's limits, so that the runner sees an overrun before the cluster does.
            loaded = {one.name: bool(one.spec.r) for one in order.methods if not one.missing}
            megabytes = _case_mb(job) + 1.1 * limits.memory_mb + _LOADED_R_MB * sum(loaded.values())
            runs = min(job.runs + len(loaded), MOST_RUNS_AT_THE_LIMIT)  # loading is limited too
            minutes = runs * (limits.timeout_s + 5) / 60 + _case_mb(job) / _MB_A_MINUTE
            return {"mem_mb": ceil(START_MB + megabytes), "runtime": ceil(START_MINUTES + minutes)}
        case BuildOrder():
            megabytes = max(_case_mb(job), limits.memory_mb)
            minutes = len(order.cases) * limits.timeout_s / 60
        case DatasetOrder(source=Draw() as draw):
            megabytes, minutes = _draw_mb(draw), 0
        case DatasetOrder(source=source) if source.section == "datasets":
            # A download is of unknown size, and a file may be compressed.
            known = 3 * _WORKING_COPIES * sum(map(_size_mb, source.spec.input_files()))
            megabytes, minutes = (limits.memory_mb, 120) if source.spec.catalogue else (known, 0)
        case DatasetOrder():
            megabytes, minutes = 0, 0
        case AnalysisOrder():
            megabytes, minutes = _WORKING_COPIES * _size_mb(job.inputs[0]), 30 * len(order.params)
        case _:
            runs = sum(one.runs for one in plan.predictions.values())
            largest = max((_size_mb(one.output) for one in plan.datasets.values()), default=0)
            megabytes, minutes = runs / 4 + 2 * largest, runs / 100
    return {
        "mem_mb": growth * ceil(START_MB + megabytes),
        "runtime": growth * ceil(START_MINUTES + minutes + megabytes / _MB_A_MINUTE),
    }


def _case_mb(job: Job) -> float:
    """Cases are opened one at a time."""
    case = job.order.cases[0]
    stored = sum(_size_mb(job.order.outdir / folder) for folder in set(case.folders))
    return _draw_mb(case.draw) if case.draw else _WORKING_COPIES * stored


def _draw_mb(draw: Draw) -> float:
    return draw.splat.n_cells * draw.splat.n_genes * _SIMULATED_BYTES[draw.simulator] / 2**20


def _size_mb(path: Path) -> float:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 2**20
