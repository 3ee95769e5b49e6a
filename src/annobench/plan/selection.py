"""Which data and which methods each chosen experiment runs on."""

from collections.abc import Iterator
from dataclasses import dataclass

from annobench.config.experiments import ON_DATASETS, ON_PAIRS, ExperimentSpec
from annobench.config.study import Study
from annobench.limits import check_limit

SPLIT_THE_STUDY = "Use fewer repeats, levels or methods, or split the study over several configs."


@dataclass(frozen=True)
class Batch:
    """One experiment on one dataset, pair or simulation."""

    experiment: str
    source: str
    is_dataset: bool
    markers: list[str]
    methods: list[str]


def batches(study: Study) -> Iterator[Batch]:
    for name in dict.fromkeys(study.run.experiments):
        experiment = study.experiments[name]
        uses_markers = experiment.kind == "markers"
        markers = study.run.markers if experiment.markers is None else experiment.markers
        methods = [
            method
            for method in dict.fromkeys(experiment.methods or [])
            if not uses_markers or study.methods[method].needs == "markers"
        ]
        for source, is_dataset in dict.fromkeys(_sources(study, experiment)):
            if methods:
                yield Batch(name, source, is_dataset, markers if uses_markers else [], methods)


def expected_tasks(study: Study, batch: Batch) -> int:
    """From the config alone. Where the data decide, as with a task a donor, it counts one."""
    design, cases = study.experiments[batch.experiment], 1
    if not batch.is_dataset and (simulation := study.simulations.get(batch.source)):
        cases = simulation.n_cases
    if design.kind == "aligned" or (design.kind, design.by) == ("folds", "group"):
        return cases
    folds = design.folds if design.kind == "folds" else 1
    return cases * design.repeats * folds * max(1, len(set(design.levels)), len(batch.markers))


def check_plan_size(study: Study, chosen: list[Batch]) -> None:
    runs = sum(
        expected_tasks(study, batch)
        * study.methods[method].count_variants(study.experiments[batch.experiment].sweep)
        for batch in chosen
        for method in batch.methods
    )
    check_limit("runs", runs, SPLIT_THE_STUDY)
    simulations = {batch.source for batch in chosen} & study.simulations.keys()
    simulated = sum(study.simulations[name].n_cases for name in simulations)
    jobs = simulated + sum(1 + len(batch.methods) for batch in chosen)
    check_limit("jobs", jobs, SPLIT_THE_STUDY)


def _sources(study: Study, experiment: ExperimentSpec) -> Iterator[tuple[str, bool]]:
    datasets, pairs = experiment.datasets, experiment.pairs
    if datasets is None and pairs is None:
        if experiment.kind in ON_DATASETS:
            datasets = study.run.datasets
        elif experiment.kind == "transfer":
            pairs = study.run.pairs
        else:
            # Alignment and stress tests are about real data; a simulation has to be named.
            pairs = [pair for pair in study.run.pairs if pair in study.pairs]
            datasets = [] if pairs or experiment.kind in ON_PAIRS else study.run.datasets
    yield from ((name, True) for name in datasets or ())
    yield from ((name, False) for name in pairs or ())
