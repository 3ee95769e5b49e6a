"""What happens inside a run's own process. As a script, it is a fresh launch."""

import pickle
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from annobench.annotation.predicting import predict
from annobench.bench.runner.predictions import write_predictions
from annobench.bench.runner.processes import own_peak_mb, restart_peak_mb
from annobench.bench.runner.run import Outcome, Run, outcome_of
from annobench.bench.runner.trace import TRACE_FILE, start_trace
from annobench.bench.tasks.inputs import load_inputs
from annobench.methods.loading import load_method
from annobench.methods.record import SEED_PARAMETERS
from annobench.support.files import atomic, is_disk_full
from annobench.support.naming import seed_from


def attempt(run: Run, function: Callable, report: Path) -> None:
    """Stores the predictions, and leaves the Outcome in `report`.

    A fault of ours, such as a full disk, is left there instead: it must stop the job, and never be
    put down to the method.
    """
    result: Outcome | Exception
    try:
        result = _predict(run, function)
    except MemoryError as error:
        result = outcome_of(error)
    except Exception as error:
        traceback.print_exc()
        result = error
    with atomic(report) as partial:
        partial.write_bytes(pickle.dumps(result))


def _predict(run: Run, function: Callable) -> Outcome:
    seed, params = run.task.method_seed, run.spec.params | run.params
    if run.draw > 1:
        seed = seed_from(run.task.seed, run.draw, run.spec.params, run.params)
        params |= dict.fromkeys(SEED_PARAMETERS & params.keys(), seed)
    spec = run.spec.model_copy(update={"params": params})
    inputs = load_inputs(run.task, run.outdir, spec, seed)
    before, start_mb = own_peak_mb(), restart_peak_mb()
    try:
        prediction = predict(spec, function, inputs.prepared, seed)
    except Exception as error:
        if is_disk_full(error):
            raise
        traceback.print_exc()
        return replace(outcome_of(error), peak_mb=max(before, own_peak_mb()))
    peak = own_peak_mb()
    for note in prediction.notes:
        print(f"Note: {note}", file=sys.stderr)
    outcome = Outcome(
        "ok", "", prediction.seconds, None, max(before, peak), max(0, peak - start_mb)
    )
    write_predictions(inputs.answers, prediction, run.predictions)
    return outcome


if __name__ == "__main__":
    request, report = map(Path, sys.argv[1:])
    fresh_run = pickle.loads(request.read_bytes())
    start_trace(report.with_name(TRACE_FILE))
    attempt(fresh_run, load_method(fresh_run.spec, fresh_run.cache), report)
