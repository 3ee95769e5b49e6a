"""What the Snakefile reads."""

import atexit
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annobench.config.load import load_study, read_config
from annobench.errors import InputError
from annobench.plan.code import code_behind, stage_digest
from annobench.plan.jobs import Plan
from annobench.plan.outdir import claim
from annobench.project import PACKAGE


@contextmanager
def _exit_with_message() -> Iterator[None]:
    """A user's mistake ends Snakemake with its message alone."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(str(error))


@_exit_with_message()
def plan_or_exit(config: Mapping[str, Any], configfiles: Iterable[str | Path]) -> Plan:
    for path in configfiles:
        read_config(Path(path))  # Snakemake has read it, but lets a repeated key pass
    return Plan(load_study(config)).checked()


@_exit_with_message()
def claim_or_exit(outdir: Path) -> None:
    """Until this process ends."""
    atexit.register(claim(outdir).release)


def manifest(plan: Plan, configfiles: Iterable[str | Path] = ()) -> str:
    """All that the tables and the report need to know of the study, as JSON."""
    study = plan.study
    return json.dumps(
        {
            "configfiles": list(dict.fromkeys(map(_from_here, configfiles))),
            "papers": study.run.papers,
            "seed": study.seed,
            "simulator": study.simulator,
            "limits": study.limits.model_dump(),
            "budget": study.budget.model_dump(),
            "experiments": {
                batch.experiment: study.experiments[batch.experiment].model_dump(
                    exclude_defaults=True
                )
                for batch in plan.batches
            },
            "methods": {
                name: study.methods[name].model_dump(exclude={"r"})
                | {"versions": installation.versions}
                for name, installation in plan.installations.items()
            },
            "datasets": {
                f"work/datasets/{key}": {
                    name: job.order[name] for name in job.order if name != "cache"
                }
                for key, job in plan.datasets.items()
            },
            "pairs": {
                batch.source: study.pairs[batch.source].model_dump()
                for batch in plan.batches
                if not batch.is_dataset and batch.source in study.pairs
            },
            "file_hashes": plan.file_hashes,
            "tasks": [f"work/tasks/{key}" for key in plan.tasks],
            "rows": [f"predictions/{key}.json" for key in plan.predictions],
            "svm": [f"work/svm/{key}.json" for key in plan.svm],
            "ontology": study.ontology,
            "stands_in_for": study.stands_in_for,
        },
        indent=1,
        default=str,
    )


def _from_here(file: str | Path) -> str:
    path = Path(file).absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def code_of(stage: str) -> str:
    """As a rule's parameter, this shows Snakemake a change in the modules that it can't see."""
    papers = sorted(
        path for path in PACKAGE.glob("papers/*/**/*.*") if path.suffix in (".py", ".yaml")
    )
    return stage_digest(f"annobench.stages.{stage}") + code_behind(*papers).digest
