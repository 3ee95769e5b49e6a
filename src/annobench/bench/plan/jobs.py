"""The jobs of a study. Each output is named by a digest of all that decides it.

So a changed file, parameter, source file or package asks for a new output, and nothing else does.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeVar

from annobench.bench.config.study import Study
from annobench.bench.config.tasks_order import CaseFiles, TasksOrder
from annobench.bench.paper import known_analyses
from annobench.bench.plan.orders import (
    AnalysisOrder,
    BuildOrder,
    DatasetOrder,
    DatasetSource,
    MarkerSource,
    Order,
    PredictOrder,
    SimulatedSource,
    Source,
)
from annobench.bench.plan.outdir import outdir_problems
from annobench.bench.plan.selection import Batch, batches, check_plan_size, expected_tasks
from annobench.errors import InputError
from annobench.io.sources import catalogue_entries
from annobench.methods.installed import (
    GET_R,
    Installation,
    inspect_methods,
    named_files,
    source_file,
)
from annobench.methods.rbridge.packages import usable_version
from annobench.methods.record import MethodSpec
from annobench.support.hashes import content_hash, file_state
from annobench.support.naming import digest, slug
from annobench.support.source_code import Code, our_code
from annobench.support.versions import distributions_of, software_digest

MOST_SPLATTER_ENTRIES = 50_000_000  # cells x genes, for which it takes about 4 GB

AnyOrder = TypeVar("AnyOrder", bound=Order, covariant=True)


@dataclass(frozen=True)
class Job(Generic[AnyOrder]):
    title: str
    order: AnyOrder
    output: Path
    inputs: list[Path] = field(default_factory=list)
    alone: bool = False  # timed, so nothing may run beside it
    tasks: int = 1  # as far as the config tells
    runs_per_task: int = 1

    @property
    def json(self) -> str:
        return json.dumps(self.order.model_dump(), default=str)


class Plan:
    """`datasets`, `tasks`, `predictions` and `analyses` map a key, the output's stem, to a job."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.outdir = study.outdir
        self.datasets: dict[str, Job[DatasetOrder]] = {}
        self.tasks: dict[str, Job[BuildOrder]] = {}
        self.predictions: dict[str, Job[PredictOrder]] = {}
        self.analyses: dict[str, Job[AnalysisOrder]] = {}
        self.file_hashes: dict[str, str] = {}
        self.places: dict[str, Any] = {"outdir": study.outdir, "cache": study.cache}
        self._code = cache(self._find_code)
        self.batches = list(batches(study))
        if not self.batches:
            raise InputError(
                "nothing to run: no chosen experiment has both data and methods; "
                "see run.experiments, run.datasets, run.pairs and run.methods"
            )
        check_plan_size(study, self.batches)
        self.methods = {name: study.method(name) for one in self.batches for name in one.methods}
        self.problems = outdir_problems(self.outdir) + [
            f"methods.{name}: no such file: {path}"
            for name, method in self.methods.items()
            for path in (source_file(method), *method.files)
            if path and not path.exists()
        ]
        self.installations: dict[str, Installation] = inspect_methods(self.methods)
        self.metrics_fingerprint, self.metrics_sources = self._inspect_metrics()
        for batch in self.batches:
            tasks = self._add_tasks(batch)
            keys = [self._add_prediction(batch, tasks, method) for method in batch.methods]
            for flag in study.experiments[batch.experiment].analyses:
                self._add_analysis(flag, batch, keys)

    def checked(self) -> Self:
        """Raises InputError with every problem that planning found."""
        if self.problems:
            raise InputError("\n".join(dict.fromkeys(self.problems)))
        return self

    def _inspect_metrics(self) -> tuple[str, dict[str, str]]:
        """A user's metric is watched as a method is."""
        own = self.study.metrics.items()
        specs = {name: MethodSpec(python=one.python, files=one.files) for name, one in own}
        for name, spec in specs.items():
            if (path := source_file(spec)) and not path.is_file():
                self.problems.append(f"metrics.{name}: no such file: {path}")
        found = inspect_methods(specs).values()
        read = {name: file_state(name, self.study.cache) for one in found for name in one.named}
        sources = {path: state for one in found for path, state in one.sources.items()}
        return digest([one.fingerprint for one in found], read), sources

    def _find_code(self, *modules: str) -> tuple[str, dict[str, str]]:
        """A digest of these modules and the packages that they use, and their files' hashes."""
        code = our_code(*modules)
        return fingerprint(code), code.hashes

    def _add_dataset(self, name: str, source: Source, files: dict[str, str], *also: Any) -> str:
        code, sources = self._code("annobench.bench.store", _READERS[source.section])
        key = f"{slug(name)}-{digest(name, source.model_dump(), [*files.values()], code, *also)}"
        order = DatasetOrder(**self.places, sources=sources | files, name=name, source=source)
        self.datasets[key] = Job(name, order, self.outdir / "work/datasets" / key)
        return f"work/datasets/{key}"

    def _add_file(self, section: str, name: str) -> str:
        source: DatasetSource | MarkerSource = (
            DatasetSource(spec=self.study.datasets[name])
            if section == "datasets"
            else MarkerSource(spec=self.study.markers[name])
        )
        files = {}
        for path in source.spec.input_files():
            if not path.exists():
                self.problems.append(f"{section}.{name}: no such file: {path}")
            else:
                if str(path) not in self.file_hashes:
                    self.file_hashes[str(path)] = content_hash(path, self.study.cache)
                files[str(path)] = self.file_hashes[str(path)]
        entry = catalogue_entries()[source.spec.catalogue] if source.spec.catalogue else None
        return self._add_dataset(name, source, files, entry)

    def _cases(self, batch: Batch) -> Iterator[CaseFiles]:
        """The reference and query behind a batch: one case, or one for each level and seed."""

        def cells(name: str) -> str:
            return f"{self._add_file('datasets', name)}/cells.h5ad"

        if batch.query:
            references = {name: cells(name) for name in batch.references}
            yield CaseFiles(references=references, query=cells(batch.query))
        else:
            yield from self._simulated_cases(batch.source)

    def _simulator(self, name: str) -> Literal["python", "splatter"]:
        if self.study.simulator != "auto":
            return self.study.simulator
        fits = self.study.simulations[name].most_entries <= MOST_SPLATTER_ENTRIES
        return "splatter" if fits and usable_version("splatter") else "python"

    def _simulated_cases(self, name: str) -> Iterator[CaseFiles]:
        simulation, simulator = self.study.simulations[name], self._simulator(name)
        package = usable_version("splatter") if simulator == "splatter" else ""
        if package is None:
            self.problems.append(
                f"simulator: splatter needs its R package and rpy2; {GET_R}, then run "
                "`make originals`, or set simulator: python"
            )
        options = simulation.model_dump(include={"apart", "min_genes", "min_cells"})
        for level, parameters in simulation.settings():
            for repeat, seed in enumerate(dict.fromkeys(simulation.seeds), start=1):
                source = SimulatedSource(
                    simulator=simulator, splat=parameters, seed=seed, **options
                )
                folder = self._add_dataset(f"{name} {level} {seed}", source, {}, package)
                yield CaseFiles(
                    name=f"{level}, seed {seed}" if level else f"seed {seed}",
                    references={name: f"{folder}/reference.h5ad"},
                    query=f"{folder}/query.h5ad",
                    tags={
                        "level": level,
                        "repeat": repeat,
                        "simulator": simulator,
                        "simulation_seed": seed,
                        "apart": simulation.apart,
                        "simulated_cells": parameters.n_cells,
                        "simulated_genes": parameters.n_genes,
                    },
                )

    def _add_tasks(self, batch: Batch) -> str:
        experiment = self.study.experiments[batch.experiment]
        tasks = TasksOrder(
            experiment=batch.experiment,
            source=batch.source,
            design=experiment.for_tasks(),
            cases=list(self._cases(batch)),
            markers={name: self._add_file("markers", name) for name in batch.markers},
            seed=self.study.seed,
        )
        code, sources = self._code("annobench.bench.tasks.build", type(experiment).__module__)
        decided_by = tasks.model_dump(), code, [*map(usable_version, experiment.r_packages)]
        key = f"{slug(batch.experiment)}/{slug(batch.source)}-{digest(decided_by)}"
        self.tasks[key] = Job(
            f"{batch.experiment} on {batch.source}",
            BuildOrder(**self.places, sources=sources, tasks=tasks),
            self.outdir / "work/tasks" / key,
            [self.outdir / folder for folder in tasks.folders],
            tasks=expected_tasks(self.study, batch),
        )
        return key

    def _add_prediction(self, batch: Batch, tasks: str, method: str) -> str:
        experiment, spec = self.study.experiments[batch.experiment], self.methods[method]
        installation, settings = self.installations[method], experiment.settings_for(spec)
        code, sources = self._code("annobench.bench.runner.attempt")
        order = PredictOrder(
            **self.places,
            sources=sources | installation.sources,
            method=method,
            spec=spec.model_copy(update=settings),
            fingerprint=digest(installation.fingerprint, settings, code),
            reruns=0 if spec.random is False else experiment.reruns,
            missing=installation.missing,
            named=sorted(
                {*installation.named, *named_files([experiment.sweep, experiment.params])}
            ),
            tasks=f"work/tasks/{tasks}",
            sweep=experiment.sweep,
            launch=experiment.launch,
            limits=self.study.limits,
        )
        decided_by = order.model_dump(exclude={"outdir", "cache", "sources", "spec", "named"})
        key = "/".join([*map(slug, (batch.experiment, batch.source, method)), digest(decided_by)])
        self.predictions[key] = Job(
            f"{method}: {batch.experiment} on {batch.source}",
            order,
            self.outdir / "predictions" / f"{key}.json",
            [self.tasks[tasks].output],
            alone=experiment.launch == "fresh" and not installation.missing,
            tasks=self.tasks[tasks].tasks,
            runs_per_task=spec.count_variants(experiment.sweep),
        )
        return key

    def _add_analysis(self, flag: str, batch: Batch, predictions: list[str]) -> None:
        dataset, function = self._add_file("datasets", batch.source), known_analyses()[flag]
        code, sources = self._code(function.partition(":")[0])
        order = AnalysisOrder(
            **self.places,
            sources=sources,
            function=function,
            fingerprint=code,
            cells=f"{dataset}/cells.h5ad",
            records=[f"predictions/{key}.json" for key in predictions],
            params={name: self.methods[name].params for name in batch.methods},
            seed=self.study.seed,
        )
        decided_by = order.model_dump(exclude={"outdir", "cache", "sources"})
        key = f"{flag}/{slug(batch.experiment)}/{slug(batch.source)}-{digest(decided_by)}"
        self.analyses[key] = Job(
            f"{flag} on the labels of {batch.experiment} on {batch.source}",
            order,
            self.outdir / "work/analyses" / f"{key}.json",
            [self.outdir / path for path in (dataset, *order.records)],
        )


_READERS = {
    "datasets": "annobench.io.load",
    "markers": "annobench.io.markers",
    "simulations": "annobench.bench.simulate.pair",
}


def fingerprint(code: Code) -> str:
    return digest(code.digest, software_digest(distributions_of(code.modules)))
