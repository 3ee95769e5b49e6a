"""Imports run down the table in docs/architecture.md, never up."""

import re

from annobench.bench.paper import known_papers
from annobench.project import DEFAULT_CONFIG, PACKAGE, ROOT
from annobench.support.config_files import read_config


def test_imports_run_one_way():
    rows = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert set(rows) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    upward = []
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0]
        if layer not in ("__init__.py", "api.py"):
            above = rows[: rows.index(layer)] if layer in rows else rows
            imported = re.findall(r"(?:from|import) annobench\.(\w+)", path.read_text())
            upward += [f"{path.relative_to(PACKAGE)}: {name}" for name in imported if name in above]
    assert upward == []


def test_the_engine_names_no_paper_and_none_of_their_experiments():
    plain_words = {"parts", "composition", "consensus_threshold"}
    own = set(read_config(DEFAULT_CONFIG)["experiments"]) | plain_words
    theirs = {
        name
        for paper in known_papers().values()
        for name in read_config(paper.study)["experiments"]
    }
    pattern = "|".join(
        [r"annobench\.papers\.", *(f'"{name}"' for name in theirs - own - {"rare_types"})]
    )
    engine = (path for path in PACKAGE.rglob("*.py") if "papers" not in path.parts[-4:])
    assert [path.name for path in engine if re.search(pattern, path.read_text())] == []
