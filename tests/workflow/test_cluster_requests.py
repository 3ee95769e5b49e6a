"""What a job asks of a cluster."""

import re

from commands import config_file, succeeds
from toy import toy_config


def test_a_sites_slurm_extra_stays_and_threads_and_gpus_are_asked_for(tmp_path):
    config = toy_config(
        tmp_path,
        methods={"big": {"method": "majority", "threads": 2, "gpus": 1}},
        experiments={"timed": {"kind": "transfer", "launch": "fresh", "methods": ["majority"]}},
        run={"experiments": ["inter", "timed"], "methods": ["big"]},
    )
    words = ["--dry-run", "--cores", "4", "--default-resources", "slurm_extra='--qos=long'"]
    shown = succeeds(tmp_path, "annobench", "run", *words, *config_file(tmp_path, config))
    jobs = dict(re.findall(r"^rule (predict|timed):\n((?:    [^\n]*\n)+)", shown, re.MULTILINE))
    asked = {rule: dict(re.findall(r"(\w+)(?:=|: (?=\d))([^,\n]+)", jobs[rule])) for rule in jobs}
    assert asked["predict"]["slurm_extra"] == "--qos=long"
    assert asked["timed"]["slurm_extra"] == "--qos=long --exclusive"
    assert (asked["predict"]["threads"], asked["predict"]["gpu"]) == ("2", "1")
    assert (asked["timed"]["threads"], asked["timed"]["cpus_per_task"]) == ("4", "1")
    assert "gpu" not in asked["timed"]
    assert not (tmp_path / "results").exists()
