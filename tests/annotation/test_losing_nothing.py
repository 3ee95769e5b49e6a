"""No call replaces what is not its own, leaves an old result, or changes the caller's process."""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info
from tissue import even, markers_of, tissue

import annobench
from annobench.cli.main import main
from annobench.errors import InputError

REFERENCE = tissue(even(20, "ABC"))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    REFERENCE.write_h5ad("reference.h5ad")


def sample(path, cells=10):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    tissue(even(cells, "ABC"), seed=cells).write_h5ad(path)
    return path


def label(*queries, out="lab"):
    main(["annotate", "--reference", "reference.h5ad", "--query", *queries, "--out", out])


def test_two_calls_keep_cell_rangers_samples_apart():
    label(sample("s1/outs/filtered_feature_bc_matrix.h5ad", 10))
    label(sample("s2/outs/filtered_feature_bc_matrix.h5ad", 11))
    assert [len(pd.read_csv(f"lab/{name}.csv")) for name in ("s1", "s2")] == [30, 33]


def test_another_sample_of_the_same_name_is_refused_and_the_same_one_is_not():
    label(sample("a/cells.h5ad", 10))
    with pytest.raises(SystemExit, match=r"holds the labels of .*a/cells\.h5ad"):
        label(sample("b/cells.h5ad", 11))
    assert len(pd.read_csv("lab/cells.csv")) == 30
    label(sample("a/cells.h5ad", 12))
    assert len(pd.read_csv("lab/cells.csv")) == 36


def test_a_failed_samples_earlier_result_is_set_aside():
    label(sample("one.h5ad"), sample("two.h5ad"))
    earlier = Path("lab/two.csv").read_text()
    Path("two.h5ad").write_text("cut short")
    with pytest.raises(SystemExit, match="1 of 2 samples failed"):
        label("one.h5ad", "two.h5ad")
    assert not Path("lab/two.csv").exists()
    assert Path("lab/two.csv.outdated").read_text() == earlier
    label("one.h5ad", sample("two.h5ad"))
    assert {path.name for path in Path("lab").iterdir()} == {"one.csv", "two.csv"}


@pytest.mark.parametrize("target", ["reference.h5ad", "query.h5ad", "notes.html", "link.html"])
@pytest.mark.parametrize("way", ["report", "out", "save"])
def test_the_library_replaces_no_file_of_the_users(target, way):
    sample("query.h5ad")
    Path("notes.html").write_text("<p>My notes</p>")
    Path("link.html").symlink_to("query.h5ad")
    before = Path(target).read_bytes()
    calls = {"save": lambda: annobench.train("reference.h5ad").save(target)}
    call = calls.get(
        way, lambda: annobench.annotate("query.h5ad", "reference.h5ad", **{way: target})
    )
    with pytest.raises(InputError, match=r"would overwrite|not an unedited result|must end in"):
        call()
    assert Path(target).read_bytes() == before


def test_a_model_and_a_report_replace_their_earlier_selves():
    for cells in (10, 12):
        annobench.train(tissue(even(cells, "AB"))).save("m.model")
        annobench.annotate(tissue({"A": cells}), model="m.model", report="r.html")
    assert annobench.load_model("m.model").cells.n_obs == 24
    assert "12 cells in 1 sample" in Path("r.html").read_text()


def test_benchmark_takes_the_filter_that_it_advises_and_writes_only_in_its_folder(capfd):
    shallow = tissue(even(20, "ABC"), depth=100)
    Path("res-inputs").mkdir()
    Path("res-inputs/reference.h5ad").write_text("theirs")
    with pytest.raises(InputError, match="did not finish"):
        annobench.benchmark(shallow, ["majority"], outdir="res", cores=1)
    assert "lower `min_genes`" in "".join(capfd.readouterr())
    assert Path("res-inputs/reference.h5ad").read_text() == "theirs"
    config = {"datasets": {"reference": {"min_cells": 0}}}
    scores = annobench.benchmark(shallow, ["majority"], min_genes=0, config=config, cores=1)
    assert scores["query_cells"].sum() == 60
    assert set(scores["query_genes"]) == {1200}


def test_a_second_call_after_concat_leaves_no_column_of_the_first():
    samples = [tissue(even(10, "ABC"), seed=seed) for seed in (1, 2)]
    annobench.annotate(samples, REFERENCE)
    together = anndata.concat(samples, index_unique="-")
    together.obs["annobench_comment"] = "mine"
    fresh = annobench.annotate(tissue({"A": 5}), REFERENCE, method="cp-py", copy=True)
    annobench.annotate(together, REFERENCE, method="cp-py")
    assert set(together.obs) == {*fresh.obs, "annobench_comment"}


def test_a_methods_folder_is_searched_only_during_the_call(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "late_names.py").write_text("NAME = 'late'")
    (folder / "method.py").write_text(
        "def annotate(reference, query):\n"
        "    from late_names import NAME\n"
        "    return [NAME] * query.n_obs"
    )
    config = {"methods": {"mine": {"python": f"{folder}/method.py:annotate"}}}
    before = list(sys.path)
    cells = annobench.annotate(REFERENCE, REFERENCE, method="mine", config=config, copy=True)
    assert set(cells.obs["annobench"]) == {"late"}
    assert sys.path == before


def test_calls_from_threads_leave_the_process_as_it_was():
    Path("own.py").write_text(
        "import random, numpy\n"
        "def annotate(reference, query):\n"
        "    return numpy.random.choice(random.sample('ABCDEFG', 3), query.n_obs)\n"
    )
    config = {"methods": {"own": {"python": "own.py:annotate"}}}
    calls = [{"reference": REFERENCE, "method": name} for name in ("adaptive", "own", "svm", "own")]
    calls.append({"markers": markers_of(REFERENCE)})

    def call(given):
        return annobench.annotate(tissue(even(20, "ABC")), config=config, copy=True, **given).obs

    def state():
        threads = [pool["num_threads"] for pool in threadpool_info()]
        generators = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
        return generators, sys.stdout, sys.stderr, threads, dict(os.environ), [*sys.path]

    alone = [call(given) for given in calls]
    random.seed(123)
    np.random.seed(123)
    before = state()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(call, calls))
    assert state() == before
    assert all(one.equals(other) for one, other in zip(together, alone, strict=True))
