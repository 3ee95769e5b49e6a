"""Predictions depend on the config and the seed alone."""

import subprocess

from commands import BIN
from toy import toy_cells, toy_config
from yaml import safe_dump

RANDOMISED = ["seurat-py", "scmap-py", "singlecellnet-py", "garnett-py", "maca", "random"]


def predictions(outdir, method):
    return {path.name: path.read_bytes() for path in outdir.glob(f"predictions/*/*/{method}/*.gz")}


def test_cores_other_methods_and_a_shared_cache_change_no_prediction(tmp_path):
    for seed, name in enumerate(("one", "two")):
        toy_cells(per_type=80, n_genes=600, seed=seed).write_h5ad(tmp_path / f"{name}.h5ad")
    running = []
    for cores, methods in (("1", RANDOMISED), ("2", ["knn", *RANDOMISED[::-1]])):
        config = toy_config(
            tmp_path, outdir=cores, run={"experiments": ["label_noise"], "methods": methods}
        )
        (tmp_path / f"{cores}.yaml").write_text(safe_dump(config))
        words = ["run", f"{cores}/tables/scores.csv", "-c", cores, "--configfile", f"{cores}.yaml"]
        running.append(subprocess.Popen([BIN / "annobench", *words], cwd=tmp_path))
    assert [process.wait() for process in running] == [0, 0]
    for method in RANDOMISED:
        on_one_core = predictions(tmp_path / "1", method)
        assert len([name for name in on_one_core if "rerun" not in name]) == 3, method
        assert on_one_core == predictions(tmp_path / "2", method), method
