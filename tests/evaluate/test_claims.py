"""A made-up study in which every finding holds, and one change to it against each."""

from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from made_up import run, scores, types

from annobench.bench.evaluate.findings import judge, read_findings
from annobench.bench.papers.huang2021 import rules as huang_rules
from annobench.bench.papers.huang2021.panels import PACKAGES, PORTS
from annobench.bench.papers.huang2021.selection import TABLE_2

FINDINGS = read_findings(Path(huang_rules.__file__).with_name("findings.yaml"))
DATASETS = list(TABLE_2)
PAIRS = ["pbmc", "pancreas", "tm-full", "tm-lung"]
NEARLY_ALL = {"accuracy": 0.998, "ari": 0.998, "v_measure": 0.998}  # SingleR has 0.999 at the top
REST = "scina scid chetah scmap garnett"


def series(experiment, dataset, order, level="", top=0.99, failing="", how="failed", **fields):
    """The tools of `order`, each 0.01 behind the last."""
    fields = {"kind": "transfer", "task": level, "level": level, "query_cells": 2000} | fields
    return [
        run(
            f"{tool}-r",
            how if tool in failing.split() else top - place / 100,
            experiment=experiment,
            dataset=dataset,
            **fields,
        )
        for place, tool in enumerate(order.split())
    ]


def simulated(number, cells, genes):
    sizes = {"simulated_cells": cells, "simulated_genes": genes}
    return {"dataset": f"simulation-{number}", "simulator": "splatter"} | sizes


def lowered(rows, losses):
    for row in rows:
        if row["status"] == "ok":
            loss = losses.get(row["method"].removesuffix("-r"), 0)
            row.update({metric: row[metric] - loss for metric in ("accuracy", "ari", "v_measure")})
    return rows


def real_runs():
    within = f"seurat singler cp singlecellnet rpc {REST}"
    between = "seurat singler cp rpc scina singlecellnet scid chetah scmap garnett"
    for name in DATASETS:
        full = name.startswith("tm-full")
        rows = series("intra", name, within, failing="garnett" * full)
        yield from lowered(rows, dict.fromkeys(["scina", "chetah", "scmap"], 0.2 * full))
    for name, experiment in product(PAIRS, ["inter", "aligned"]):
        failing = {"failing": " ".join(between.split()[4:]), "how": "not_applicable"}
        fields = {"top": 0.76 if name == "pbmc" else 0.99} | (
            failing if experiment == "aligned" else {}
        )
        yield from series(experiment, name, between, **fields)
    for genes, loss in [(5000, 0.2), (10000, 0.1), (15000, 0)]:
        fields = {"kind": "genes", "query_genes": genes, "failing": "scina" * (genes == 5000)}
        rows = series("genes", "pancreas", between, str(genes), **fields)
        yield from lowered(rows, dict.fromkeys(["garnett", "scid", "scmap"], loss))
    for share in (0.25, 0.5, 0.75):
        rows = series("reads", "pancreas", between, str(share))
        yield from lowered(rows, dict.fromkeys(["singlecellnet", "scid"], (1 - share) / 2))


def simulated_runs():
    between = "seurat singler cp rpc scina singlecellnet scid chetah scmap garnett"
    yield from series("inter", order=between, **simulated(1, 2000, 4000))
    order = f"singler rpc singlecellnet seurat cp {REST}"
    for step, level in enumerate(["low", "low-moderate", "moderate", "high"]):
        fields = simulated(2, 2000, 10000) | {"failing": "garnett" * (level == "low")}
        yield from series("de_scale", order=order, level=level, top=0.945 + step * 0.018, **fields)
    for count in range(10, 60, 10):
        ahead = f"singler rpc {'cp seurat' if count > 30 else 'seurat cp'} singlecellnet {REST}"
        fields = simulated(3, 10000, 20000) | {"failing": "garnett" * (count > 20)}
        yield from series("class_number", order=ahead, level=str(count), **fields)
    yield from series("rare_types", order=order, **simulated(4, 2000, 10000))
    for level in "12":
        fields = simulated(1, 2000, 4000) | {"kind": "unknown"}
        for row in series(
            "unknown", order="scina scmap chetah scid garnett", level=level, **fields
        ):
            yield row | {"unseen_rejected": row["accuracy"]}
    for cells in (5000, 10000, 15000, 20000, 25000, 50000):
        fields = simulated(5, cells, 20000) | {"launch": "fresh"}
        for row in series("scaling", order=order, level=str(cells), **fields):
            cost = cells / (1000 if row["method"] in ("singlecellnet-r", "cp-r") else 1)
            yield row | {"method_s": cost * 0.4, "peak_mb": cost * 2}


def study():
    seeded = [
        row | {"simulation_seed": seed, "task": f"{row['task']}, seed {seed}"}
        for row, seed in product(simulated_runs(), range(5))
        if seed < 2 or row["kind"] == "unknown"
    ]
    apart = [
        row | {"experiment": f"{row['experiment']}_apart", "dataset": f"{row['dataset']}-apart"}
        for row in seeded
    ]
    real = [
        row | {"repeat": repeat, "task": f"{row['task']}, repeat {repeat}"}
        for row, repeat in product(real_runs(), (1, 2))
        if repeat == 1 or row["experiment"] in ("genes", "reads")
    ]
    rows = [*real, *seeded, *apart]
    weak = ("seurat-r", "singlecellnet-r")
    by_type = [
        row | {"type": name, "cells": cells, "accuracy": accuracy}
        for row in rows
        if row["experiment"].startswith("rare_types")
        for name, cells, accuracy in [("Group1", 900, 1), ("Group9", 4, row["method"] not in weak)]
    ]
    calls = [("CD4 T cell",) * 2, ("CD8 T cell", "CD4 T cell"), ("DC", "CD14+ monocyte")]
    confusion = [
        {column: row[column] for column in ("experiment", "dataset", "task", "method")}
        | {"truth": truth, "label": label, "cells": 10, "unseen": False}
        for row in rows
        if row["dataset"] == "pbmc"
        for truth, label in [*calls, ("CD14+ monocyte",) * 2]
    ]
    datasets = [(name, *TABLE_2[name], name) for name in DATASETS]
    return {
        "scores": scores(rows),
        "types": types(by_type).astype({"accuracy": float}),
        "confusion": pd.DataFrame(confusion),
        "gene_totals": pd.DataFrame(),
        "pairs": pd.DataFrame({"pair": PAIRS, "across_studies": True, "evidence": PAIRS}),
        "datasets": pd.DataFrame(
            datasets, columns=["dataset", "catalogue", "cells", "types", "evidence"]
        ),
    }


STUDY = study()


def verdict(name, keep=None, where=None, table="scores", repaired=False, **changes):
    changed = STUDY[table].query(keep).copy() if keep else STUDY[table].copy()
    for column, value in changes.items():
        changed.loc[changed.eval(where) if where else slice(None), column] = value
    return judge(
        {name: FINDINGS[name].model_copy(update={"repaired": repaired})},
        huang_rules.RULES,
        STUDY | {table: changed},
    ).iloc[0]


def test_the_papers_own_results_are_reproduced():
    table = judge(FINDINGS, huang_rules.RULES, STUDY).set_index("id")
    # Our Garnett is not the paper's, and its sorted PBMCs, as published, hold no dendritic cells.
    unfair = {"H12": "inconclusive", "H27": "inconclusive"}
    expected = {f"H{number}": "reproduced" for number in range(1, 29)} | unfair
    assert table["verdict"].to_dict() == expected
    assert table["basis"].drop("H27").str.fullmatch("The paper's .*; R packages.").all()
    repaired = table["verdict_repaired"].dropna().drop("H12")
    assert list(repaired) == ["reproduced"] * 10


def test_the_repaired_design_has_a_verdict_of_its_own():
    where = "experiment == 'rare_types_apart' and method == 'singler-r' and type == 'Group9'"
    row = verdict("H19", where=where, table="types", repaired=True, accuracy=0.4)
    assert (row["verdict"], row["verdict_repaired"]) == ("reproduced", "partly")
    assert (row["fails"], row["fails_repaired"]) == ("", "SingleR holds.")


def test_a_finding_is_not_reproduced_only_if_every_clause_fails():
    row = verdict("H6", where="method == 'cp-r'", ari=0.5)
    assert (row["verdict"], row["fails"]) == ("partly", "CP stays above 0.96.")
    assert verdict("H6", ari=0.5)["verdict"] == "not_reproduced"


@pytest.mark.parametrize(
    ("lowered", "expected"),
    [([], "supported"), (["cp-r"], "mixed"), (PACKAGES[:5], "unsupported")],
)
def test_other_data_neither_reproduce_nor_refute(lowered, expected):
    changed = STUDY["scores"].copy()
    changed.loc[changed["method"].isin(lowered), ["accuracy", "ari"]] = 0
    tables = STUDY | {"scores": changed, "datasets": STUDY["datasets"].assign(catalogue=None)}
    assert judge({"H1": FINDINGS["H1"]}, huang_rules.RULES, tables)["verdict"][0] == expected


def test_a_gap_within_the_noise_between_pairs_decides_nothing():
    # SingleR's mean passes Seurat's by 0.001, through one pair of the five.
    where = "experiment == 'inter' and dataset == 'pbmc' and method == 'singler-r'"
    row = verdict("H5", where=where, accuracy=0.805, ari=0.805, v_measure=0.805)
    assert row["measured"].startswith("By score: SingleR 0.945, Seurat 0.944")
    assert (row["verdict"], row["fails"]) == ("inconclusive", "")


@pytest.mark.parametrize("name", ["H5", "H8"])
def test_a_pair_that_ran_once_needs_no_number_of_its_repeat(name):
    assert verdict(name, where="experiment == 'inter'", repeat=None)["verdict"] == "reproduced"


def test_any_steady_loss_counts_for_h10():
    row = verdict("H10", where="method == 'singler-r' and level == 'low'", **NEARLY_ALL)
    assert row["verdict"] == "reproduced"


@pytest.mark.parametrize(("log10_total", "expected"), [(3, "inconclusive"), (5, "supported")])
def test_only_deep_reads_stand_in_for_the_query_of_h16(log10_total, expected):
    tasks = STUDY["scores"].query("experiment == 'genes'")[["experiment", "dataset", "task"]]
    tables = STUDY | {
        "gene_totals": tasks.drop_duplicates().assign(log10_total=log10_total, genes=5000),
        "datasets": STUDY["datasets"].assign(catalogue=None),
    }
    assert judge({"H16": FINDINGS["H16"]}, huang_rules.RULES, tables)["verdict"][0] == expected


def test_packages_decide_where_they_all_ran_and_ports_elsewhere():
    ports = STUDY["scores"].replace(dict(zip(PACKAGES, PORTS, strict=True)))
    four = STUDY["scores"].query(f"experiment == 'inter' and method in {PACKAGES[:4]}")
    tables = STUDY | {"scores": pd.concat([ports, four], ignore_index=True)}
    table = judge({name: FINDINGS[name] for name in ("H5", "H6")}, huang_rules.RULES, tables)
    assert [text.rpartition("; ")[2] for text in table["basis"]] == ["ports.", "R packages."]


def test_seeds_that_disagree_decide_nothing():
    row = verdict("H20", where="method == 'scmap-r' and simulation_seed < 2", unseen_rejected=1)
    assert row["verdict"] == "inconclusive"
    assert row["waits_for"] == "A gap wider than the spread between seeds or datasets."
    assert verdict("H20", "simulation_seed == 0")["waits_for"] == "2 seeds of the simulation."


def test_a_task_too_small_for_a_method_is_no_score_of_zero():
    where = "method == 'seurat-r' and dataset == 'pbmc-3k'"
    assert verdict("H1", where=where, status="not_applicable")["verdict"] == "supported"
    assert verdict("H1", where="method == 'seurat-r'", accuracy=0, ari=0)["verdict"] == "partly"
    assert verdict("H1", query_cells=90)["waits_for"].startswith("Data of 500 cells or more")


def test_pairs_that_share_cells_count_as_one():
    stand_ins = STUDY | {"datasets": STUDY["datasets"].assign(catalogue=None)}
    shared = stand_ins | {"pairs": STUDY["pairs"].assign(evidence=["a", "a", "a", "b"])}
    for name in ("H5", "H9"):
        one = {name: FINDINGS[name]}
        assert judge(one, huang_rules.RULES, stand_ins)["verdict"][0] == "supported"
        row = judge(one, huang_rules.RULES, shared).iloc[0]
        assert row["verdict"] == "inconclusive"
        assert row["waits_for"].endswith("that share no cells; there are 2.")


@pytest.mark.parametrize("change", [{"cells": 44_779}, {"types": 81}])
def test_data_are_the_papers_only_with_its_counts_of_cells_and_types(change):
    row = verdict("H1", where="dataset == 'tm-full-smartseq2'", table="datasets", **change)
    assert row["verdict"] == "supported"


def test_stand_ins_leave_h2_undecided_with_the_reason():
    row = verdict("H2", table="datasets", catalogue=None)
    assert row["verdict"] == "inconclusive"
    assert "many types of a few cells" in row["waits_for"]
    assert row["measured"].startswith("Methods that Seurat beats")


def test_a_changed_rule_says_what_the_first_gives():
    changed = {name for name, one in FINDINGS.items() if one.changed}
    assert changed == {name for name, one in FINDINGS.items() if one.first_checks}
    assert changed == {"H10", "H12", "H14", "H16", "H17", "H20", "H26", "H28"}
    steady = verdict("H10", where="method == 'singler-r' and level == 'low'", **NEARLY_ALL)
    assert steady["verdict"] == "reproduced"
    assert steady["first_rule_gives"].endswith("this fails: SingleR loses more than 0.05.")
    finishes = verdict("H12", where="method == 'garnett-r'", status="ok", **BROKEN)
    assert finishes["verdict"] == "inconclusive"
    assert finishes["first_rule_gives"].endswith("this fails: Garnett gives no result.")
    assert verdict("H26")["first_rule_gives"] == "Reproduced."
    others = "method in ['cp-r', 'rpc-r', 'chetah-r'] and level == '5000'"
    overtaken = verdict("H26", where=others, **BROKEN)
    assert overtaken["verdict"] == "reproduced"
    assert overtaken["first_rule_gives"].count("is among the 3 that lose most") == 3


def test_single_timings_do_not_decide_h21():
    row = verdict("H21", "simulation_seed == 0")
    assert row["waits_for"] == "Two or more timed runs at each size."


def test_start_up_does_not_decide_h21():
    assert verdict("H21", simulated_cells=750)["verdict"] == "inconclusive"


BROKEN = {"accuracy": 0.1, "ari": 0.1, "v_measure": 0.1}
EVERY_CLAUSE = ""
# A tool's scores are broken. Each finding then fails in just these clauses.
WITH_A_BROKEN_TOOL = {
    "seurat": {
        "H1": "Seurat takes place 1 to 5.",
        "H2": EVERY_CLAUSE,
        "H5": EVERY_CLAUSE,
        "H6": "Seurat stays above 0.96.",
        "H8": "Seurat's ARI on PBMC is near 0.76.",
        "H9": "Seurat takes place 1.",
        "H10": "Seurat gets worse.",
        "H12": "Seurat takes place 4.",
        "H14": "Seurat keeps up with CP at 10 and 20 classes.",
        "H16": "Seurat stays above 0.9.",
    },
    "rpc": {
        "H11": "RPC takes place 2. RPC stays above 0.9.",
        "H13": "RPC takes place 2.",
        "H24": EVERY_CLAUSE,
    },
    "singler": {"H23": EVERY_CLAUSE},
    "scmap": {
        "H4": "scmap gets worse.",
        "H20": "scmap is above average on the rest.",
        "H26": "scmap gets worse.",
        "H28": "scmap is above average on the rest.",
    },
    "scid": {"H17": "scID is disturbed."},
}
BEST_FIVE = ["Seurat", "SingleR", "CP", "RPC", "SingleCellNet"]


@pytest.mark.parametrize(
    ("name", "where", "changes", "fails"),
    [
        *(
            (name, f"method == '{tool}-r'", BROKEN, fails)
            for tool, findings in WITH_A_BROKEN_TOOL.items()
            for name, fails in findings.items()
        ),
        ("H3", "dataset == 'tm-lung-10x'", {"ari": 0.9}, EVERY_CLAUSE),
        ("H7", "method == 'scmap-r'", {"accuracy": 1, "ari": 1}, "scmap takes place 6 to 10."),
        ("H8", "dataset == 'pancreas'", {"accuracy": 0, "ari": 0}, "PBMC is the hardest pair."),
        ("H9", "experiment == 'inter'", {"accuracy": 0.5}, "Alignment helps few methods."),
        ("H15", "level == '10'", {"types_used": 0}, "Garnett works at 10 and 20 classes."),
        ("H18", "method == 'cp-r'", {"table": "types", "accuracy": 0.8}, "CP stays above 0.8."),
        ("H19", "method == 'seurat-r'", {"table": "types", "accuracy": 1}, "Seurat drops."),
        (
            "H20",
            "method == 'scmap-r'",
            {"unseen_rejected": 1},
            "SCINA rejects more of the missing cells than scmap.",
        ),
        ("H21", "method == 'cp-r'", {"peak_mb": 1e6}, "CP is below the others in peak MB."),
        ("H22", "method == 'rpc-r'", {"method_s": 1e5}, "RPC takes about 6 h."),
        ("H25", "dataset == 'tm-full-10x'", {"status": "ok"}, EVERY_CLAUSE),
        (
            "H27",
            "truth == 'CD8 T cell'",
            {"table": "confusion", "label": "B cell"},
            " ".join(f"{one} confuses CD4 T cells and CD8 T cells." for one in BEST_FIVE),
        ),
    ],
)
def test_each_finding_fails_in_the_clause_that_was_broken(name, where, changes, fails):
    row = verdict(name, where=where, **changes)
    if fails == EVERY_CLAUSE:
        assert row["verdict"] == "not_reproduced"
    else:  # H27 is always on a stand-in: see above
        assert (row["verdict"], row["fails"]) == ("mixed" if name == "H27" else "partly", fails)


def test_our_time_limit_is_not_a_failure():
    row = verdict("H15", where="status == 'failed'", status="timeout")
    assert row["verdict"] == "inconclusive"
    assert row["waits_for"] == "Higher limits on time or memory for Garnett."


def test_too_few_data_are_inconclusive():
    assert verdict("H2", "~dataset.str.startswith('tm')")["verdict"] == "inconclusive"
    assert verdict("H1", "method != 'scid-r'")["verdict"] == "inconclusive"
    assert verdict("H15", simulated_cells=2000)["verdict"] == "inconclusive"
    assert verdict("H16", query_genes=2000)["verdict"] == "inconclusive"
    assert verdict("H5", where="simulator.isna()", dataset="donors")["verdict"] == "inconclusive"


def test_five_packages_at_a_reduced_size_decide_h21_but_not_h22():
    reduced = f"method in {PACKAGES[:5]} and simulated_cells < 20000"
    row = verdict("H21", reduced, "method == 'seurat-r' and level == '5000'", status="failed")
    assert row["verdict"] == "reproduced"
    assert verdict("H21", reduced, simulated_genes=4000)["verdict"] == "supported"
    assert verdict("H22", reduced)["verdict"] == "inconclusive"


def test_ports_decide_accuracy_but_not_cost():
    ports = STUDY | {"scores": STUDY["scores"].replace(dict(zip(PACKAGES, PORTS, strict=True)))}
    findings = {name: FINDINGS[name] for name in ("H6", "H21", "H22")}
    table = judge(findings, huang_rules.RULES, ports)
    assert list(table["verdict"]) == ["reproduced", "not_run", "not_run"]
    assert table["basis"][0].endswith("; ports.")


def test_files_under_the_papers_names_are_stand_ins():
    assert verdict("H1", table="datasets", catalogue=None)["basis"].startswith("Stand-in")


@pytest.mark.parametrize("seed", range(4))
def test_scraps_of_a_study_raise_no_error(seed):
    scraps = STUDY["scores"].sample(frac=0.1 + seed / 10, random_state=seed)
    scraps.loc[scraps.sample(frac=0.3, random_state=seed).index, "status"] = "failed"
    table = judge(FINDINGS, huang_rules.RULES, STUDY | {"scores": scraps})
    waits, fails = table["waits_for"] != "", table["fails"] != ""
    is_undecided = table["verdict"].isin(["inconclusive", "not_run"])
    # One clause can fail while another waits for data. Only then does a verdict wait as well.
    assert (is_undecided == (waits & ~fails)).all()
    assert table.loc[waits & fails, "verdict"].isin(["partly", "mixed"]).all()


def test_a_users_own_study_runs_no_finding():
    own = STUDY | {"scores": scores([run("svm", 1), run("singler-py", 1)])}
    assert set(judge(FINDINGS, huang_rules.RULES, own)["verdict"]) == {"not_run"}
