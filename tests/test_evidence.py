"""The published verdicts are what the kept tables give."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from annobench.bench.config.load import load_study
from annobench.support.config_files import read_config
from annobench.tables import as_csv

ROOT = Path(__file__).parents[1]
evidence = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "evidence.py")))
STUDIES = evidence.kept_studies()


@pytest.fixture(scope="module")
def claims():
    return evidence.verdicts(STUDIES)


def test_the_kept_verdicts_and_the_page_follow_from_the_kept_tables(claims):
    assert set(claims) == {path.parent.name for path in evidence.EVIDENCE.glob("*/config.yaml")}
    for name, table in claims.items():
        assert (evidence.EVIDENCE / name / "claims.csv").read_text() == "".join(as_csv(table))
    page = (ROOT / "docs" / "results.md").read_text()
    assert page == evidence.results_page(claims), "run `make figures`"
    assert set(re.findall(r"\b[HM]\d+\b", page)) >= set(claims["default"]["id"])


def test_each_kept_config_asks_for_the_experiments_that_were_kept():
    for name, kept in STUDIES.items():
        study = load_study(read_config(evidence.EVIDENCE / name / "config.yaml"))
        assert set(study.run.experiments) == set(kept.study["experiments"]), name


def test_every_figure_of_the_docs_is_drawn_from_the_evidence():
    drawn = dict(evidence.drawings(STUDIES))
    published = {path.stem for path in (ROOT / "docs" / "figures").glob("*.png")}
    assert set(drawn) == published - {"labelled"}  # that one is a picture of a sample's page
    for series in ("huang-2", "huang-3", "huang-5"):
        runs = drawn[series].runs.query("implementation == 'port'")
        assert set(runs.groupby(["experiment", "level"])["method"].nunique()) == {10}
