"""The sets of methods that are ranked together. Ports and packages never share a paper's panel."""

import pandas as pd

from annobench.bench.statistics.runs import attempted

TOOLS = {
    "seurat": "Seurat",
    "singler": "SingleR",
    "cp": "CP",
    "rpc": "RPC",
    "singlecellnet": "SingleCellNet",
    "scmap": "scmap",
    "chetah": "CHETAH",
    "scid": "scID",
    "garnett": "Garnett",
    "scina": "SCINA",
}
# The paper ran older versions of these two.
_LEGACY = ("singler", "garnett")
PORTS = [f"{tool}-legacy-py" if tool in _LEGACY else f"{tool}-py" for tool in TOOLS]
PACKAGES = [f"{tool}-r" for tool in TOOLS]


def panels(scores: pd.DataFrame) -> dict[str, list[str]]:
    """The installed methods that ran with a reference, for each panel. A list may be empty."""
    ran = list(attempted(scores[scores["kind"] != "markers"])["method"].unique())
    return {
        "paper-ports": [method for method in PORTS if method in ran],
        "paper-packages": [method for method in PACKAGES if method in ran],
        "all": ran,
    }


def paper_panel(scores: pd.DataFrame) -> str:
    """The packages, if one is installed and the study asks as many runs of them as of ports."""
    asked = scores.loc[scores["kind"] != "markers", "method"]
    on_packages = asked.isin(PACKAGES).sum() >= asked.isin(PORTS).sum()
    return "paper-packages" if on_packages and panels(scores)["paper-packages"] else "paper-ports"


def paper_methods(scores: pd.DataFrame) -> list[str]:
    """The methods of Huang et al.'s numbered figures and findings."""
    return panels(scores)[paper_panel(scores)]
