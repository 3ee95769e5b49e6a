"""A full disk, a damaged file or someone else's file gives a clear error, and loses nothing."""

import shutil

import h5py
import pandas as pd
import pytest
from commands import BIN, config_file, on_a_small_disk, repeatable_scores
from misbehaving import method
from toy import run_stages, run_study, toy_config

from annobench.bench.config.experiments import design_of
from annobench.bench.config.load import load_study
from annobench.bench.plan.jobs import Plan
from annobench.errors import InputError


def run_line(folder, config):
    return f"'{BIN}/annobench' run --cores 2 --configfile '{config_file(folder, config)[1]}'"


@pytest.mark.parametrize("size", ["100k", "420k"])
def test_a_full_disk_stops_the_run_and_more_room_finishes_it(tmp_path, size):
    config = toy_config(tmp_path, run={"experiments": ["intra"], "methods": ["random"]})
    run = run_line(tmp_path, config)
    script = (
        f"{run} 2>first; echo $?; ls results/report.html\n"
        f"mount -o remount,size=99m results; {run} --until tables && cp -r results kept"
    )
    result = on_a_small_disk(tmp_path, tmp_path / "results", size, script)
    assert result.stdout.split() == ["1"], result.stderr
    first = (tmp_path / "first").read_text()
    assert "No space left on device" in first
    assert "Traceback" not in first
    expected = run_stages(config | {"outdir": tmp_path / "elsewhere"})["scores"]
    scores = repeatable_scores(tmp_path / "kept")
    assert list(scores["accuracy"]) == pytest.approx(list(expected["accuracy"]), abs=1e-6)


def test_a_full_scratch_disk_is_not_stored_as_the_methods_failure(tmp_path):
    methods = {"m": method("fills_the_scratch_disk")}
    run = run_line(tmp_path, toy_config(tmp_path, methods=methods, run={"methods": ["m"]}))
    result = on_a_small_disk(tmp_path, tmp_path / "scratch", "8m", f"TMPDIR=$PWD/scratch {run}")
    assert result.returncode == 1
    assert "No space left on device" in result.stderr
    assert not list(tmp_path.glob("results/predictions/**/*.json"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def change_one_count(path):
    with h5py.File(path) as file:
        position = file["X/data"].id.get_chunk_info(0).byte_offset + 100
    content = bytearray(path.read_bytes())
    content[position] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "pattern",
    [
        *("work/datasets/two-*/cells.h5ad", "work/datasets/two-*/summary.json"),
        *("predictions/*.json", "predictions/*/*/*/*.csv.gz"),
    ],
)
def test_a_file_that_was_cut_short_is_made_again(tmp_path, pattern):
    config = toy_config(tmp_path, run={"methods": ["random"]})
    before = run_stages(config)["scores"]["accuracy"][0]
    for path in (paths := list((tmp_path / "results").glob(pattern))):
        cut_short(path)
    assert paths
    assert run_stages(config)["scores"]["accuracy"].item() == before
    config["run"]["methods"].append("majority")
    assert list(run_stages(config)["scores"]["accuracy"]) == [before, 1 / 3]


def test_kept_tasks_that_were_cut_short_are_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(design_of("depth"), "costly", True)
    config = toy_config(tmp_path, run={"experiments": ["depth"], "methods": ["cp-py"]})
    before = run_stages(config)["scores"]
    for pattern in ("tasks.json", "*/*.h5ad"):
        cut_short(path := next(tmp_path.glob(f"results/work/tasks/*/*/{pattern}")))
        size = path.stat().st_size
        pd.testing.assert_frame_equal(run_stages(config)["scores"], before)
        assert path.stat().st_size > size


def test_a_dataset_with_a_changed_count_is_made_again(tmp_path):
    config = toy_config(tmp_path)
    run_stages(config)
    (path,) = (tmp_path / "results").glob("work/datasets/two-*/cells.h5ad")
    before = path.read_bytes()
    change_one_count(path)
    run_stages(config)
    assert path.read_bytes() == before


def test_a_damaged_input_is_named(tmp_path):
    config = toy_config(tmp_path)
    cut_short(tmp_path / "two.h5ad")
    with pytest.raises(InputError, match=r"datasets\.two: .*two\.h5ad can't be read"):
        run_stages(config)
    assert not list(tmp_path.glob("results/work/datasets/two-*/*"))


def test_a_damaged_hash_or_journal_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr("annobench.support.hashes._LARGE", 10_000)
    config = toy_config(tmp_path, run={"experiments": ["intra"], "datasets": ["one"]})
    before = run_stages(config)["scores"]
    for memo in (tmp_path / "cache" / "hashes").iterdir():
        memo.write_bytes(b"\xff" * 64)
    (journal,) = tmp_path.glob("results/predictions/**/journal*.jsonl")
    cut_short(journal)
    next(tmp_path.glob("results/predictions/*.json")).unlink()
    after = run_stages(config)["scores"]
    assert list(after["predictions"]) == list(before["predictions"])
    assert list(after["wall_s"] == before["wall_s"]) == [True, True, False, False, False]


def test_deleting_the_prepared_data_redoes_no_run(tmp_path):
    config = toy_config(tmp_path)
    run_study(config, until="tables")
    scores = tmp_path / "results" / "tables" / "scores.csv"
    before = pd.read_csv(scores)
    shutil.rmtree(tmp_path / "results" / "work")
    scores.unlink()
    run_study(config, until="tables")
    pd.testing.assert_frame_equal(pd.read_csv(scores), before)


@pytest.mark.parametrize("name", ["report.html", "study.json", "tables/types.csv", "figures/a.png"])
def test_a_folder_with_someone_elses_results_is_refused(tmp_path, name):
    theirs = tmp_path / "results" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    with pytest.raises(InputError, match=f"{name} is not from annobench"):
        Plan(load_study(toy_config(tmp_path))).checked()
