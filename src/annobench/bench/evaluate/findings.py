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

from annobench.support.schema import Section

Tables = Mapping[str, pd.DataFrame]
COLUMNS = [
    *("id", "verdict", "verdict_repaired", "finding", "published", "measured"),
    *("measured_repaired", "waits_for", "waits_for_repaired", "basis", "rule"),
]


@dataclass(frozen=True)
class Result:
    holds: bool | None  # None if the data are too few to say
    measured: str
    basis: str  # the paper's data and size or a stand-in; ports or packages
    waits_for: str = ""  # the one thing that would let it be decided


class NotRunError(Exception):
    """The message says what the study lacks."""


class Finding(Section):
    finding: str
    published: str
    rule: str  # the checks and the least data, in words
    checks: list[dict[str, Any]]  # each has `rule`, the function's name, and then its arguments
    repaired: bool = False  # is judged again, with `repaired=True` given to each rule


Rules = Mapping[str, Callable[..., Result]]


def read_findings(path: Path) -> dict[str, Finding]:
    """From the file's `findings`, by id. Its other keys are free to hold YAML anchors."""
    entries = yaml.safe_load(path.read_text(encoding="utf-8"))["findings"]
    return {name: Finding(**entry) for name, entry in entries.items()}


def judge(findings: Mapping[str, Finding], rules: Rules, tables: Tables) -> pd.DataFrame:
    rows = []
    for name, finding in findings.items():
        row = {"id": name, **finding.model_dump(), **_verdict(finding, rules, tables)}
        if finding.repaired:
            again = _verdict(finding, rules, tables, repaired=True)
            row |= {f"{column}_repaired": text for column, text in again.items()}
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)


def _verdict(finding: Finding, rules: Rules, tables: Tables, **more: bool) -> dict[str, str]:
    """One check that fails refutes a finding; it is reproduced only if all hold."""
    results, lacking = [], []
    for check in finding.checks:
        arguments = check | more
        try:
            results.append(rules[str(arguments.pop("rule"))](tables, **arguments))
        except NotRunError as error:
            lacking.append(str(error))
    waits = [*(result.waits_for for result in results if result.holds is None), *lacking]
    if not results:
        verdict = "not_run"
    elif any(result.holds is not None and not result.holds for result in results):
        verdict, waits = "not_reproduced", []
    else:
        verdict = "inconclusive" if waits else "reproduced"
    return {
        "verdict": verdict,
        "measured": _sentences([result.measured for result in results]),
        "waits_for": _sentences([text[:1].upper() + text[1:] for text in waits[:1]]),
        "basis": _sentences([result.basis for result in results]),
    }


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part.removesuffix('.')}." for part in dict.fromkeys(parts) if part)
