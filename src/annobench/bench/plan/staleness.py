"""Whether a job's stored output still stands. Snakemake sees only that the last file exists."""

import json
from functools import cache, partial

from annobench.bench.plan.jobs import Job
from annobench.bench.plan.orders import (
    AnalysisOrder,
    BuildOrder,
    DatasetOrder,
    ManifestOrder,
    PredictOrder,
    ResultsOrder,
)
from annobench.bench.plan.receipts import Receipt, is_sealed
from annobench.bench.plan.records import LaterFormatError, read_records
from annobench.support.hashes import content_hash, file_state
from annobench.support.naming import digest

RETRIED = {"failed", "timeout", "out_of_memory", "not_installed"}


def is_stale(job: Job, retry_failed: bool = False) -> bool:
    """A missing or damaged output is stale too."""
    try:
        return not _stands(job, retry_failed)
    except LaterFormatError:
        raise
    except (OSError, ValueError, KeyError):
        return True


def _stands(job: Job, retry_failed: bool) -> bool:
    match order := job.order:
        case DatasetOrder():
            # A download that failed is tried again: by now it may work, or be in place.
            summary = json.loads((job.output / "summary.json").read_bytes())
            return is_sealed(job.output, order.cache) and "unavailable" not in summary
        case BuildOrder():
            return is_sealed(job.output, order.cache)
        case PredictOrder():
            records = read_records(job.output)
            state_of = cache(partial(file_state, cache=order.cache))
            if retry_failed and any(one.limits and one.status in RETRIED for one in records):
                return False
            return all(record.holds(order.outdir, state_of) for record in records)
        case AnalysisOrder():
            return json.loads(job.output.read_bytes())["inputs"] == analysis_inputs(order)
        case ManifestOrder():
            return job.output.read_text() == order.text
        case ResultsOrder():
            return Receipt.read(order.outdir, job.title).holds_for(order)
    raise TypeError(order)


def analysis_inputs(order: AnalysisOrder) -> str:
    return digest([content_hash(order.outdir / path, order.cache) for path in order.records])
