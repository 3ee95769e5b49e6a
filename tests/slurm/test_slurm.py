"""The workflow on a real Slurm, which `make test-slurm` starts."""

import os
import subprocess
import sys

import pandas as pd
import pytest
from commands import config_file, repeatable_scores, succeeds
from misbehaving import method
from toy import toy_config

pytestmark = pytest.mark.skipif(
    "ANNOBENCH_TEST_SLURM" not in os.environ, reason="needs the cluster of `make test-slurm`"
)
ON_SLURM = [
    *("annobench", "run", "--profile", "workflow/profiles/slurm"),
    # This cluster keeps no accounts.
    *("--slurm-no-account", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
]


def submitted(folder):
    """The comment, memory, time and sharing that Slurm has on record for the folder's jobs."""
    listing = ["squeue", "--states=all", "--noheader", "--format=%Z|%k|%m|%l|%h"]
    lines = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split("|")[1:] for line in lines if line.startswith(f"{folder}|")]


def test_the_smoke_workflow_gives_the_local_scores(tmp_path):
    (tmp_path / "first.py").write_text(
        "def annotate(reference, query):\n    return [reference.obs.cell_type.iloc[0]] * len(query)"
    )
    own = {"python": "first.py:annotate", "env": sys.prefix, "random": False}
    design = {"kind": "transfer", "methods": ["own", "seurat-r", "cp-py", "adaptive", "random"]}
    overlay = config_file(tmp_path, {"methods": {"own": own}, "experiments": {"inter": design}})
    smoke = ["--configfile", "config/smoke.yaml", overlay[1], "--config"]
    succeeds(tmp_path, "annobench", "run", "--cores", "2", *smoke, "outdir=local")
    succeeds(tmp_path, *ON_SLURM, *smoke, "outdir=cluster")
    scores = repeatable_scores(tmp_path / "cluster")
    pd.testing.assert_frame_equal(scores, repeatable_scores(tmp_path / "local"))
    assert set(scores["status"]) <= {"ok", "not_installed"}
    assert list(scores["status"][scores["method"] == "own"]) == ["ok"]
    jobs = submitted(tmp_path)
    rules = {comment.split("_")[1] for comment, *_ in jobs}
    assert rules == {"predict", "timed", "tables", "figures"}
    for comment, _, _, sharing in jobs:
        assert (sharing == "NO") == comment.startswith("rule_timed"), comment


def test_overruns_are_rows_and_requests_count_the_runs(tmp_path):
    methods = {
        "good": method("plain"),
        "greedy": method("holds", megabytes=1200, seconds=600),
        "slow": method("hangs"),
    }
    config = toy_config(
        tmp_path,
        methods=methods,
        limits={"timeout_s": 5, "memory_mb": 1000},
        experiments={"inter": {"kind": "unknown", "levels": [1]}},
        run={"methods": [*methods]},
    )
    succeeds(tmp_path, *ON_SLURM, *config_file(tmp_path, config))
    statuses = repeatable_scores(tmp_path / "results").groupby("method")["status"].agg(set)
    assert statuses.to_dict() == {"good": {"ok"}, "greedy": {"out_of_memory"}, "slow": {"timeout"}}
    requests = {(job[1], job[2]) for job in submitted(tmp_path) if "predict" in job[0]}
    assert requests == {("3104M", "18:00")}  # for loading and running three methods
