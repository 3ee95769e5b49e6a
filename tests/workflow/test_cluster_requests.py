"""What a job asks of a cluster."""

from pathlib import Path

from snakemake.api import SnakemakeApi
from snakemake.resources import Resources
from snakemake.settings.types import ConfigSettings, OutputSettings, ResourceSettings
from toy import toy_config

from annobench.project import SNAKEFILE


def test_a_sites_slurm_extra_stays_and_threads_and_gpus_are_asked_for(tmp_path):
    config = toy_config(
        tmp_path,
        methods={"big": {"method": "majority", "threads": 2, "gpus": 1}},
        experiments={"timed": {"kind": "transfer", "launch": "fresh", "methods": ["majority"]}},
        run={"experiments": ["inter", "timed"], "methods": ["big"]},
    )
    site = Resources.parse(["slurm_extra='--qos=long'"], allow_expressions=True)
    with SnakemakeApi(OutputSettings()) as api:
        workflow = api.workflow(
            ResourceSettings(cores=4, default_resources=site),
            ConfigSettings(config=config),
            snakefile=Path(SNAKEFILE),
            workdir=tmp_path,
        )
        workflow.dag().summary()
        jobs = [job for job in workflow._workflow.dag.jobs if job.rule.name == "predict"]
        asked = {job.wildcards.key.split("/")[0]: job.resources for job in jobs}
    assert asked["inter"].slurm_extra == "--qos=long"
    assert asked["timed"].slurm_extra == "--qos=long --exclusive"
    assert (asked["inter"]["_cores"], asked["inter"].gpu, asked["timed"].get("gpu")) == (2, 1, None)
