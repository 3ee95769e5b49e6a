"""The paper's own numbers must bear out its findings, and contrary numbers must refute them."""

from pathlib import Path

import pandas as pd
import pytest

from annobench.bench.evaluate.findings import judge, read_findings
from annobench.bench.papers.maca2022 import published
from annobench.bench.papers.maca2022 import rules as maca_rules

FINDINGS = read_findings(Path(maca_rules.__file__).with_name("findings.yaml"))
SIX = list(published.DATASETS)
CHAMBERS = ["LA", "LV", "RA", "RV"]
METHODS = {"MACA": published.MACA} | {name: ours[-1] for name, ours in published.RIVALS.items()}
MACA = {"method": published.MACA, "markers": "PanglaoDB"}


def table(columns, rows, **shared):
    return pd.DataFrame(rows, columns=columns.split()).assign(**shared)


def papers_table_1():
    cells = published.TABLE_1["nmi"]
    rows = table("name database setting dataset", list(cells), status="ok", implementation="port")
    for measure, values in published.TABLE_1.items():
        rows[measure] = rows[f"published_{measure}"] = pd.Series(
            map(values.get, cells), dtype=float
        )
    return rows.assign(
        method=rows["name"].map(METHODS),
        markers=rows["database"],
        authors_types=rows["dataset"].map(published.AUTHORS_TYPES),
    ).drop(columns="name")


@pytest.fixture
def tables():
    """Table 1 as published, and made-up tables that follow the paper's words."""
    names = [*SIX, "panc8", "ding-pbmc", "kuppe-kidney"]
    datasets = pd.concat(
        [
            table("dataset catalogue", zip(names, names, strict=True), data="paper"),
            table("dataset", CHAMBERS, catalogue="tucker-heart", data="subset"),
        ]
    ).assign(cells=20_000, genes=20_000)
    datasets = datasets.assign(paper_dataset=datasets["catalogue"], same_cells=datasets["dataset"])
    table_1 = papers_table_1()
    panc8 = table("dataset ari nmi", [("panc8", 0.93, 0.9)], status="ok", **MACA)
    consensus = [
        (name, threshold, *[0.5 if threshold == 0.9 and name in SIX[:2] else 0.8] * 2)
        for name in SIX
        for threshold in (0.2, 0.5, 0.8, 0.9)
    ]
    votes = [(name, *row) for name in SIX for row in ((1, 1, 0.7, 0.7), (7, 0.9, 0.8, 0.8))]
    svm = [
        (name, one, 0.9 + 0.05 * (one == published.MACA))
        for name in SIX
        for one in METHODS.values()
    ]
    platforms = {"10x": 0.5, "Drop-seq": 0.55, "inDrops": 0.45, "CEL-Seq2": 0.05}
    composition = [
        (group, *row)
        for group, share in platforms.items()
        for row in (("T", share), (None, 1 - share))
    ]
    timed = [("maca", "ok", 90.0), ("cellassign", "out_of_memory", 50)]
    timed += [(tool, "ok", 500) for tool in ("scina", "cellid", "sccatch")]
    expressed = [("PanglaoDB", "a", 100, 60), ("CellMarker", "a", 20, 9)]
    return {
        "maca_datasets": datasets,
        "maca_runs": pd.concat([table_1, panc8]).assign(varied=""),
        "maca_table_1": table_1,
        "maca_consensus": table("dataset threshold ari nmi", consensus, **MACA),
        "maca_votes": table("dataset min_votes kept ari nmi", votes, **MACA),
        "maca_svm": table("dataset method accuracy", svm, markers="PanglaoDB"),
        "maca_resolution": table(
            "authors_types ari nmi",
            [(5, 0.9, 0.8), (29, 0.6, 0.75), (50, 0.4, 0.7)],
            dataset="kuppe-kidney",
            **MACA,
        ),
        "maca_parts": table("dataset", CHAMBERS, ari=0.63, nmi=0.76, method_s=300, **MACA),
        "maca_composition": table("group label share", composition, dataset="ding-pbmc", **MACA),
        "maca_time_memory": table(
            "tool status wall_s",
            timed,
            dataset=SIX[0],
            implementation="package",
            peak_mb=64e3,
            **MACA,
        ),
        "maca_markers_expressed": table("markers type listed expressed", expressed, dataset=SIX[0]),
    }


def verdicts(tables, *names):
    """What the checks give, also those that are left undecided as unfair."""
    findings = {name: FINDINGS[name].model_copy(deep=True) for name in names or FINDINGS}
    for finding in findings.values():
        for check in finding.checks:
            check.pop("unfair", None)
    return judge(findings, maca_rules.RULES, tables).set_index("id")["verdict"].to_dict()


def test_the_papers_numbers_bear_out_every_finding(tables):
    assert verdicts(tables) == {f"M{number}": "reproduced" for number in range(1, 16)}


@pytest.mark.parametrize(
    ("finding", "name", "rows", "column", "value"),
    [
        ("M1", "table_1", "setting == 'cim' and dataset == 'cui-heart'", "nmi", 0.63),
        ("M2", "table_1", "method == 'cellid-py' and dataset == 'cui-heart'", "types", 50),
        ("M3", "table_1", "setting == 'best'", "ari", 0.8),
        ("M4", "table_1", "setting == 'pliner'", "types", 30),
        ("M4", "table_1", "method == 'cellid-py'", "types", 10),
        ("M5", "consensus", "threshold == 0.2 and dataset == 'cui-heart'", "ari", 0.7),
        ("M6", "time_memory", "tool == 'maca'", "wall_s", 130),
        ("M6", "time_memory", "tool == 'scina'", "wall_s", 10),
        ("M7", "svm", "method == 'sccatch-py'", "accuracy", 0.99),
        ("M8", "resolution", "authors_types == 50", "nmi", 0.1),
        ("M9", "runs", "dataset == 'panc8'", "ari", 0.85),
        ("M10", "parts", "dataset == 'LA'", "method_s", 400),
        ("M11", "composition", "group == 'CEL-Seq2'", "share", 0.5),
        ("M12", "votes", "min_votes == 7 and dataset == 'cui-heart'", "kept", 0.4),
        ("M13", "consensus", "threshold == 0.9", "nmi", 0.8),
        ("M14", "markers_expressed", "markers == 'CellMarker'", "expressed", 10),
        ("M15", "time_memory", "tool == 'cellassign'", "status", "ok"),
    ],
)
def test_contrary_numbers_refute(tables, finding, name, rows, column, value):
    changed = tables[f"maca_{name}"]
    changed.loc[changed.eval(rows), column] = value
    all_fail = finding in ("M8", "M9", "M11", "M13", "M15")
    assert verdicts(tables, finding) == {finding: "not_reproduced" if all_fail else "partly"}


def test_our_own_readings_decide_nothing(tables):
    judged = judge(FINDINGS, maca_rules.RULES, tables).set_index("id")
    undecided = judged[judged["verdict"] != "reproduced"]
    assert undecided["verdict"].to_dict() == {"M1": "inconclusive", "M12": "inconclusive"}
    assert undecided["waits_for"].str.contains("our reading").all()


def test_a_changed_rule_says_what_the_first_gives(tables):
    tables["maca_table_1"].loc[lambda rows: rows["method"] == METHODS["SCINA"], "types"] = 130
    tables["maca_resolution"]["nmi"] = [0.896, 0.6, 0.4]
    short = tables["maca_markers_expressed"].iloc[[1, 1]].assign(listed=1, expressed=1)
    tables["maca_markers_expressed"] = pd.concat(
        [tables["maca_markers_expressed"].replace({9: 15}), short]
    )
    judged = judge(FINDINGS, maca_rules.RULES, tables).set_index("id").query("changed != ''")
    assert list(judged[["verdict", "first_rule_gives"]].itertuples()) == [
        ("M4", "reproduced", "Not reproduced, since this fails: Cell-ID reports the most."),
        ("M8", "inconclusive", "Reproduced."),
        (
            "M14",
            "reproduced",
            "Not reproduced, since this fails: Most CellMarker types have under 10.",
        ),
    ]


def test_our_scina_is_in_no_verdict(tables):
    is_scina = tables["maca_table_1"]["method"] == METHODS["SCINA"]
    tables["maca_table_1"].loc[is_scina, ["ari", "nmi", "types"]] = [1, 1, 130]
    assert verdicts(tables, "M3", "M4") == {"M3": "reproduced", "M4": "reproduced"}


def test_on_other_data_a_mean_within_the_noise_decides_nothing(tables):
    tables["maca_datasets"] = tables["maca_datasets"].assign(data="other")
    assert verdicts(tables, "M4", "M12") == {"M4": "supported", "M12": "supported"}
    votes = tables["maca_votes"]
    votes.loc[votes.eval("min_votes == 7 and dataset == 'cui-heart'"), "ari"] = 0.19
    assert verdicts(tables, "M12") == {"M12": "inconclusive"}


def test_nearly_equal_spans_decide_nothing(tables):
    tables["maca_resolution"]["nmi"] = [0.896, 0.6, 0.4]
    assert verdicts(tables, "M8") == {"M8": "inconclusive"}


def test_small_subsets_decide_nothing(tables):
    tables["maca_datasets"] = tables["maca_datasets"].assign(data="subset", cells=300)
    names = ["M1", "M2", "M3", "M4", "M5", "M6", "M7", "M9", "M11", "M12", "M13", "M14", "M15"]
    assert verdicts(tables, *names) == dict.fromkeys(names, "inconclusive")


def test_ports_say_nothing_about_speed(tables):
    tables["maca_time_memory"].loc[0, "implementation"] = "port"
    assert verdicts(tables, "M6", "M15") == {"M6": "not_run", "M15": "not_run"}


def test_the_repaired_maca_does_not_stand_in(tables):
    renamed = {name: rows.replace({published.MACA: "maca"}) for name, rows in tables.items()}
    assert set(verdicts(renamed, "M1", "M3", "M5", "M7", "M12").values()) == {"not_run"}
