"""`annobench train` and `annotate` from file to file at atlas size, beside CellTypist.

    python benchmarks/atlas_scale.py FOLDER [speed] [memory] [training] [small]

`speed` and `memory` use the models of `training`.
FOLDER takes about 45 GB for `memory`. The large files repeat 20,000 made-up cells of 30 types.
Each figure is the median of REPEATS (3) runs of a whole command, start-up included.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import zarr
from anndata.io import write_elem
from made_up_atlas import atlas
from platformdirs import user_cache_path

from annobench.methods.environments import ready
from annobench.methods.record import built_in_methods
from annobench.support.lifetime import THREAD_VARIABLES

DISTINCT, TYPES = 20_000, 30
REPEATS = int(os.environ.get("REPEATS", 3))
ANNOBENCH = str(Path(sys.executable).with_name("annobench"))
CELLTYPIST = """import anndata, celltypist, h5py, pandas as pd, scanpy as sc
file = h5py.File({!r})
def normalised(rows):
    cells = anndata.AnnData(
        anndata.io.sparse_dataset(file["X"])[rows],
        anndata.io.read_elem(file["obs"])[rows],
        anndata.io.read_elem(file["var"]),
    )
    sc.pp.normalize_total(cells, target_sum=1e4)
    sc.pp.log1p(cells)
    return cells
"""
# Its quick solver, on a fifth of the cells: on 100,000 it needs more than 24 GB.
CELLTYPIST_TRAINS = """celltypist.train(
    normalised(slice(None)), "cell_type", check_expression=False, use_SGD=True,
    feature_selection=True,
).write("celltypist.pkl")"""
# It holds a dense copy of the query, so it gets the cells in parts.
CELLTYPIST_LABELS = """model = celltypist.Model.load("./celltypist.pkl")
parts = (normalised(slice(start, start + 20_000)) for start in range(0, 400_000, 20_000))
pd.concat(celltypist.annotate(part, model).predicted_labels for part in parts).to_csv("out.csv")"""
ONE_READ = """import h5py
matrix = h5py.File({!r})["X"]
for start in range(0, len(matrix["data"]), 2**22):
    matrix["data"][start : start + 2**22], matrix["indices"][start : start + 2**22]
"""


def made(n_cells: int, suffix: str = "h5ad") -> str:
    if not Path("distinct.h5ad").exists():
        atlas(DISTINCT, TYPES).write_h5ad("distinct.h5ad")
    if not Path(name := f"{n_cells}.{suffix}").exists():
        cells = anndata.read_h5ad("distinct.h5ad")[:n_cells].copy()
        copies, counts = n_cells // cells.n_obs, cells.X
        obs = pd.concat([cells.obs] * copies, ignore_index=True).rename(index="cell{}".format)
        store = h5py.File(name, "w") if suffix == "h5ad" else zarr.open_group(name, zarr_format=2)
        write_elem(store, "/", anndata.AnnData(obs=obs, var=cells.var))
        matrix = store.create_group("X")
        about = {"encoding-type": "csr_matrix", "encoding-version": "0.1.0"}
        matrix.attrs.update(about | {"shape": [n_cells, cells.n_vars]})
        create = matrix.create_dataset if suffix == "h5ad" else matrix.create_array
        lengths = np.tile(np.diff(counts.indptr), copies)
        create("indptr", data=np.append(0, lengths.cumsum(dtype=np.int64)))
        for part in ("data", "indices"):
            values = getattr(counts, part)
            chunks = {"chunks": (2**19,)} if suffix == "zarr" else {}
            array = create(part, shape=(copies * counts.nnz,), dtype=values.dtype, **chunks)
            for copy in range(copies):
                array[copy * counts.nnz : (copy + 1) * counts.nnz] = values
        if suffix == "h5ad":
            store.close()
        else:
            zarr.consolidate_metadata(name)
    return name


def measure(title: str, words: list[str], threads: int = 1) -> tuple[float, float]:
    """Seconds, and the peak in GB."""
    runs, variables = [], os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    for _ in range(REPEATS):
        for old in Path().glob("out.*"):
            old.unlink()
        start = time.perf_counter()
        # Through `time`, since a child of this process would inherit its peak.
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *words], env=variables, capture_output=True, text=True
        )
        assert not done.returncode, done.stderr
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1e6))
    seconds, peak = np.median(runs, axis=0)
    print(f"{title}: {seconds:.1f} s, {peak:.2f} GB", flush=True)
    return seconds, peak


def labelling(query: str, out: str = "out.csv", model: str = "adaptive.model") -> list[str]:
    return [ANNOBENCH, "annotate", "--model", model, "--query", query, "--out", out]


def celltypist(cells: str, step: str) -> list[str]:
    python = (
        ready(built_in_methods()["celltypist"].env, user_cache_path("annobench")) / "bin/python"
    )
    return [str(python), "-c", CELLTYPIST.format(cells) + step]


def training() -> None:
    """`adaptive` fits when it meets a query, so a first small query counts as training."""
    theirs = measure("CellTypist trains, 20,000 cells", celltypist(made(20_000), CELLTYPIST_TRAINS))
    for cells in (10_000, 20_000, 100_000):
        words = [ANNOBENCH, "train", "--reference", made(cells), "--out", "out.model"]
        ours = measure(f"train, {cells:,} cells", words)[0]
        Path("out.model").replace("adaptive.model")
        ours += measure("a first query of 500 cells", labelling(made(500)))[0]
        print(f"That is {theirs[0] / ours:.1f} times as fast as CellTypist on 20,000.")


def speed() -> None:
    query = made(400_000)
    limit = measure("one read of the matrix", [sys.executable, "-c", ONE_READ.format(query)])[0]
    one, two = (measure(f"400,000 cells, {n} thread(s)", labelling(query), n)[0] for n in (1, 2))
    print(f"That is {one / limit:.1f} reads, and {one / two:.2f} times as fast on two cores.")
    theirs = measure("CellTypist labels them", celltypist(query, CELLTYPIST_LABELS))[0]
    print(f"Labelling is {theirs / one:.1f} times faster.")


def memory() -> None:
    for suffix, out, most in (("h5ad", "out.csv", 2_000_000), ("zarr", "out.h5ad", 400_000)):
        for cells in (most // 10, most):
            measure(f"{cells:,} cells, {suffix} to {out}", labelling(made(cells, suffix), out), 2)
    train = ["train", "--method", "logistic", "--reference", made(2000), "--out", "logistic.model"]
    subprocess.run([ANNOBENCH, *train], check=True, capture_output=True)
    for cells in (40_000, 400_000):
        measure(f"logistic, {cells:,} cells", labelling(made(cells), model="logistic.model"), 2)


def small() -> None:
    words = ["annotate", "--reference", made(500), "--query", made(200), "--out", "out.csv"]
    ours = measure("500 reference and 200 query cells", [ANNOBENCH, *words], 2)[0]
    theirs = measure("import anndata", [sys.executable, "-c", "import anndata"], 2)[0]
    print(f"A small annotate takes {ours / theirs:.2f} times as long.")


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    os.chdir(sys.argv[1])
    for part in (training, speed, memory, small):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
