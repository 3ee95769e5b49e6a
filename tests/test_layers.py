"""Imports run down the table in docs/architecture.md, never up."""

import re

from annobench.project import PACKAGE, ROOT


def test_imports_run_one_way():
    rows = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert set(rows) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    upward = []
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0]
        if layer != "__init__.py":
            above = rows[: rows.index(layer)] if layer in rows else rows
            imported = re.findall(r"(?:from|import) annobench\.(\w+)", path.read_text())
            upward += [f"{path.relative_to(PACKAGE)}: {name}" for name in imported if name in above]
    assert upward == []
