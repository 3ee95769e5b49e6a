"""Which data and which methods each chosen experiment runs on."""

from collections.abc import Iterator
from dataclasses import dataclass

from annobench.config.experiments import ON_DATASETS, ON_PAIRS, ExperimentSpec
from annobench.config.study import Study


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
