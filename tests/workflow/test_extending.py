"""A paper, a kind of experiment and a metric are each one new folder or file."""

import shutil

import pandas as pd
from commands import config_file, succeeds
from toy import toy_config

from annobench.project import ROOT

NEW_FILES = {
    "metrics/alphas.py": """
from annobench.bench.metrics import Metric

METRICS = [Metric("alphas", "Share called alpha", lambda cells: (cells["label"] == "alpha").mean())]
""",
    "designs/backwards.py": """
from annobench.bench.config.experiments import ExperimentSpec
from annobench.bench.tasks.task import Task

class Backwards(ExperimentSpec):
    question = "Does it work the other way round?"
    runs_on = ("pairs",)

    def tasks(self, case):
        yield Task("swapped", query=case.reference, reference=case.query)

DESIGN = Backwards
""",
    "papers/toy2030/__init__.py": """
from pathlib import Path
from annobench.bench.paper import Paper

HERE = Path(__file__).parent
PAPER = Paper(
    "Toy 2030", "Toy (2030)", study=HERE / "study.yaml", findings=HERE / "findings.yaml",
    rules=f"{__name__}.rules:RULES",
)
""",
    "papers/toy2030/study.yaml": """
experiments: {swap: {kind: backwards, methods: [majority]}}
""",
    "papers/toy2030/findings.yaml": """
findings:
  T1: {finding: All are alpha., published: All., rule: Over 90%., checks: [{rule: most}]}
""",
    "papers/toy2030/rules.py": """
from annobench.bench.evaluate.findings import Result

RULES = {"most": lambda tables: Result(bool(tables["scores"]["alphas"].min() > 0.9), "All", "Toy")}
""",
}


def test_a_third_paper_with_its_own_design_and_metric(tmp_path):
    copy = tmp_path / "copy"
    for name in ("src", "config", "workflow"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    for name, text in NEW_FILES.items():
        (copy / "src/annobench/bench" / name).parent.mkdir(exist_ok=True)
        (copy / "src/annobench/bench" / name).write_text(text)
    config = toy_config(tmp_path, run={"papers": ["toy2030"], "experiments": ["swap"]})
    words = ["annobench", "run", "--cores", "2", *config_file(tmp_path, config)]
    succeeds(tmp_path, *words, PYTHONPATH=str(copy / "src"))
    results = tmp_path / "results"
    claims = pd.read_csv(results / "tables/claims.csv")
    assert claims[["id", "verdict"]].to_numpy().tolist() == [["T1", "reproduced"]]
    assert "alphas" in set(pd.read_csv(results / "tables/intervals.csv")["metric"])
    figures = {path.stem for path in (results / "figures").glob("*.png")}
    assert {"experiment-swap", "metric-alphas"} <= figures
    assert not any(name.startswith(("huang", "maca")) for name in figures)
