"""The jobs of a study. Each output is named by a digest of all that decides it.

So a changed file, parameter, source file or package asks for a new output, and nothing else does.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

from annobench.config.datasets import DatasetSpec, MarkerSpec, catalogue_entries
from annobench.config.study import Study
from annobench.errors import InputError
from annobench.naming import digest, slug
from annobench.plan.code import stage_digest
from annobench.plan.inputs import content_hash
from annobench.plan.methods import (
    GET_R,
    Installation,
    inspect_methods,
    python_versions,
    source_file,
)
from annobench.plan.outdir import outdir_problems
from annobench.plan.selection import Batch, batches, check_plan_size, expected_tasks
from annobench.rbridge.packages import r_versions

Order = dict[str, Any]


@dataclass(frozen=True)
class Job:
    title: str
    order: Order  # all that the stage needs to know
    inputs: list[str] = field(default_factory=list)
    alone: bool = False  # timed, so nothing may run beside it
    tasks: int = 1  # as far as the config tells
    runs_per_task: int = 1

    @property
    def json(self) -> str:
        return json.dumps(self.order, sort_keys=True, default=str)


class Plan:
    """`datasets`, `tasks`, `predictions` and `svm` map a job's key, its output's stem, to it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.outdir = study.outdir
        self.datasets: dict[str, Job] = {}
        self.tasks: dict[str, Job] = {}
        self.predictions: dict[str, Job] = {}
        self.svm: dict[str, Job] = {}
        self.file_hashes: dict[str, str] = {}
        self.batches = list(batches(study))
        if not self.batches:
            raise InputError(
                "nothing to run: no chosen experiment has both data and methods; "
                "see run.experiments, run.datasets, run.pairs and run.methods"
            )
        check_plan_size(study, self.batches)
        chosen = {name: study.method(name) for batch in self.batches for name in batch.methods}
        self.problems = outdir_problems(self.outdir) + [
            f"methods.{name}: no such file: {path}"
            for name, method in chosen.items()
            if (path := source_file(method)) and not path.is_file()
        ]
        self.installations: dict[str, Installation] = inspect_methods(chosen)
        for batch in self.batches:
            tasks = self._add_tasks(batch)
            keys = [self._add_prediction(batch, tasks, method) for method in batch.methods]
            if study.experiments[batch.experiment].svm:
                self._add_svm(batch, keys)

    def checked(self) -> Self:
        """Raises InputError with every problem that planning found."""
        if self.problems:
            raise InputError("\n".join(dict.fromkeys(self.problems)))
        return self

    def _add_dataset(self, name: str, order: Order, *decided_by: Any) -> str:
        key = f"{slug(name)}-{digest(name, order, *decided_by)}"
        self.datasets[key] = Job(name, order | {"name": name, "cache": self.study.cache})
        return f"work/datasets/{key}"

    def _add_file(self, section: str, name: str) -> str:
        spec: DatasetSpec | MarkerSpec = getattr(self.study, section)[name]
        for path in spec.input_files():
            if path.exists():
                self.file_hashes[str(path)] = content_hash(path, self.study.cache)
            else:
                self.problems.append(f"{section}.{name}: no such file: {path}")
        return self._add_dataset(
            name,
            {"section": section, "spec": spec.model_dump(mode="json", exclude_unset=True)},
            [self.file_hashes.get(str(path)) for path in spec.input_files()],
            catalogue_entries()[spec.catalogue] if spec.catalogue else None,
            _code("annobench.data.store", _READERS[section]),
        )

    def _cases(self, batch: Batch) -> Iterator[Order]:
        """The reference and query behind a batch: one case, or one for each level and seed."""
        study = self.study
        if batch.is_dataset:
            yield {"query": f"{self._add_file('datasets', batch.source)}/cells.h5ad"}
        elif batch.source in study.pairs:
            yield {
                side: f"{self._add_file('datasets', name)}/cells.h5ad"
                for side, name in study.pairs[batch.source]
            }
        else:
            yield from self._simulated_cases(batch.source)

    def _simulated_cases(self, name: str) -> Iterator[Order]:
        simulation, simulator = self.study.simulations[name], self.study.simulator
        package = _r_version("splatter") if simulator == "splatter" else ""
        if package is None:
            self.problems.append(
                f"simulator: the R package splatter is not installed; {GET_R}, and "
                'BiocManager::install("splatter"), or set simulator: python'
            )
        for level, parameters in simulation.settings():
            for repeat, seed in enumerate(dict.fromkeys(simulation.seeds), start=1):
                order = simulation.model_dump(include={"apart", "min_genes", "min_cells"}) | {
                    "section": "simulations",
                    "simulator": simulator,
                    "splat": parameters.model_dump(),
                    "seed": seed,
                }
                code = _code("annobench.data.store", _READERS["simulations"])
                folder = self._add_dataset(f"{name} {level} {seed}", order, package, code)
                yield {
                    "name": f"{level}, seed {seed}" if level else f"seed {seed}",
                    "reference": f"{folder}/reference.h5ad",
                    "query": f"{folder}/query.h5ad",
                    "tags": {
                        "level": level,
                        "repeat": repeat,
                        "simulator": simulator,
                        "apart": simulation.apart,
                        "simulated_cells": parameters.n_cells,
                        "simulated_genes": parameters.n_genes,
                    },
                }

    def _add_tasks(self, batch: Batch) -> str:
        experiment = self.study.experiments[batch.experiment]
        order: Order = {
            "experiment": batch.experiment,
            "source": batch.source,
            "design": experiment.for_tasks().model_dump(),
            "cases": list(self._cases(batch)),
            "markers": {name: self._add_file("markers", name) for name in batch.markers},
            "seed": self.study.seed,
        }
        code = [_code("annobench.tasks.build", type(experiment).__module__)]
        code += [str(_r_version(package)) for package in experiment.r_packages]
        key = f"{slug(batch.experiment)}/{slug(batch.source)}-{digest(order, code)}"
        files = [case.get(side) for case in order["cases"] for side in ("reference", "query")]
        folders = {str(Path(file).parent) for file in files if file} | {*order["markers"].values()}
        self.tasks[key] = Job(
            f"{batch.experiment} on {batch.source}",
            order | {"outdir": self.outdir},
            [str(self.outdir / folder) for folder in sorted(folders)],
            tasks=expected_tasks(self.study, batch),
        )
        return f"work/tasks/{key}"

    def _add_prediction(self, batch: Batch, tasks: str, method: str) -> str:
        experiment, installation = (
            self.study.experiments[batch.experiment],
            self.installations[method],
        )
        order: Order = {
            "method": method,
            "fingerprint": digest(installation.fingerprint, _code("annobench.runner.attempt")),
            "missing": installation.missing,
            "tasks": tasks,
            "sweep": experiment.sweep,
            "launch": experiment.launch,
            "limits": self.study.limits.model_dump(),
        }
        key = "/".join([*map(slug, (batch.experiment, batch.source, method)), digest(order)])
        spec = self.study.method(method).model_dump(
            exclude_defaults=True, exclude={"citation", "install", "exempt"}
        )
        self.predictions[key] = Job(
            f"{method}: {batch.experiment} on {batch.source}",
            order | {"spec": spec, "outdir": self.outdir},
            [str(self.outdir / tasks)],
            alone=experiment.launch == "fresh" and not installation.missing,
            runs_per_task=self.study.methods[method].count_variants(experiment.sweep),
        )
        return key

    def _add_svm(self, batch: Batch, predictions: list[str]) -> None:
        dataset = self._add_file("datasets", batch.source)
        order: Order = {
            "cells": f"{dataset}/cells.h5ad",
            "rows": [f"predictions/{key}.json" for key in predictions],
            "params": {name: self.study.methods[name].params for name in batch.methods},
            "seed": self.study.seed,
            "code": digest(_code("annobench.stages.svm"), python_versions(["scikit-learn"])),
        }
        self.svm[f"{slug(batch.experiment)}/{slug(batch.source)}-{digest(order)}"] = Job(
            f"SVM on the labels of {batch.experiment} on {batch.source}",
            order | {"outdir": self.outdir},
            [str(self.outdir / path) for path in (dataset, *order["rows"])],
        )


_READERS = {
    "datasets": "annobench.data.load",
    "markers": "annobench.data.markers",
    "simulations": "annobench.simulate.pair",
}
_code = cache(stage_digest)


@cache
def _r_version(package: str) -> str | None:
    return r_versions([package])[package]
