"""A finding is data: its words, its published figure, and the checks that decide it.

A check names a rule and gives its arguments. A rule is `function(tables, **arguments) -> Result`,
which raises `NotRunError` if the study lacks its data altogether.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from annobench.config.base import Section

Tables = Mapping[str, pd.DataFrame]
COLUMNS = ["id", "verdict", "finding", "published", "measured", "basis", "rule"]


@dataclass(frozen=True)
class Result:
    holds: bool | None  # None if the data are too few to say; `measured` then says why
    measured: str
    basis: str  # the paper's data and size or a stand-in; ports or packages


class NotRunError(Exception):
    """The message says what the study lacks."""


class Finding(Section):
    finding: str
    published: str
    rule: str  # the checks and the least data, in words
    checks: list[dict[str, Any]]  # each has `rule`, the function's name, and then its arguments


Rules = Mapping[str, Callable[..., Result]]


def read_findings(path: Path) -> dict[str, Finding]:
    """From the file's `findings`, by id. Its other keys are free to hold YAML anchors."""
    entries = yaml.safe_load(path.read_text(encoding="utf-8"))["findings"]
    return {name: Finding(**entry) for name, entry in entries.items()}


def judge(findings: Mapping[str, Finding], rules: Rules, tables: Tables) -> pd.DataFrame:
    rows = [
        {"id": name, **finding.model_dump(exclude={"checks"}), **_verdict(finding, rules, tables)}
        for name, finding in findings.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _verdict(finding: Finding, rules: Rules, tables: Tables) -> dict[str, str]:
    """One check that fails refutes a finding; it is reproduced only if all hold."""
    results, lacking = [], []
    for check in finding.checks:
        arguments = dict(check)
        try:
            results.append(rules[arguments.pop("rule")](tables, **arguments))
        except NotRunError as error:
            lacking.append(str(error))
    if not results:
        verdict = "not_run"
    elif any(result.holds is not None and not result.holds for result in results):
        verdict = "not_reproduced"
    elif lacking or any(result.holds is None for result in results):
        verdict = "inconclusive"
    else:
        verdict = "reproduced"
    return {
        "verdict": verdict,
        "measured": _sentences([*(result.measured for result in results), *lacking]),
        "basis": _sentences([result.basis for result in results]),
    }


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part.removesuffix('.')}." for part in dict.fromkeys(parts) if part)
