"""The table of verdicts on every paper's findings."""

from pathlib import Path

import pandas as pd

from annobench.evaluate.claims import huang_rules, maca_rules
from annobench.evaluate.claims.findings import Rules, Tables, judge, read_findings

# The findings' file, beside this one, and the rules that it names.
PAPERS: dict[str, Rules] = {"huang.yaml": huang_rules.RULES, "maca.yaml": maca_rules.RULES}


def claims_table(tables: Tables) -> pd.DataFrame:
    verdicts = [
        judge(read_findings(Path(__file__).with_name(name)), rules, tables)
        for name, rules in PAPERS.items()
    ]
    return pd.concat(verdicts, ignore_index=True)
