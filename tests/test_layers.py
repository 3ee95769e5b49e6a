"""What the import contracts in pyproject.toml can't see."""

import re
import subprocess
import sys

from annobench.bench.paper import known_papers
from annobench.project import DEFAULT_CONFIG, PACKAGE
from annobench.support.config_files import read_config


def test_the_workflow_is_imported_only_when_it_is_used():
    modules = "annobench.api, annobench.cli.annotate, annobench.cli.train"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "annobench.annotation.labelling" in loaded
    assert [name for name in loaded if name.startswith(("annobench.bench", "snakemake"))] == []


def test_the_engine_names_no_paper_and_none_of_their_experiments():
    plain_words = {"parts", "composition", "consensus_threshold"}
    own = set(read_config(DEFAULT_CONFIG)["experiments"]) | plain_words
    theirs = {
        name
        for paper in known_papers().values()
        for name in read_config(paper.study)["experiments"]
    }
    pattern = "|".join(
        [r"annobench\.bench\.papers\.", *(f'"{name}"' for name in theirs - own - {"rare_types"})]
    )
    engine = (path for path in PACKAGE.rglob("*.py") if "papers" not in path.parts[-4:])
    assert [path.name for path in engine if re.search(pattern, path.read_text())] == []
